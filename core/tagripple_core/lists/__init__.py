"""The text files in which people bring tags in and take them out."""
