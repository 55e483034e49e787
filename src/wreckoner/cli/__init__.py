"""The command line. It parses arguments into commands and prints results, and implements no game rule."""

from wreckoner.cli.app import main

__all__ = ["main"]
