"""Tagripple's window and command line."""
