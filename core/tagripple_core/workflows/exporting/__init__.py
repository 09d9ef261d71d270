"""From settled tags to files that other programs read."""
