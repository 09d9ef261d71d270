"""The window. Only the main thread touches widgets; `Session` runs all else in the background."""
