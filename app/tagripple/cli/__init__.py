"""The command line."""

from tagripple.cli.main import main

__all__ = ["main"]
