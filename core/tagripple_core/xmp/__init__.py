"""Reading keywords from XMP, and editing sidecars so that nothing else in them changes."""
