"""The Browse view: the whole album, to filter, inspect and correct."""
