"""From a folder to an index: which photos there are, what they say, and what they show."""
