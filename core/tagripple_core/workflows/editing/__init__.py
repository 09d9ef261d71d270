"""Everything that changes the user's decisions. Each edit is one step of undo."""
