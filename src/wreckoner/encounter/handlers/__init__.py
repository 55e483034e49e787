"""Handlers of the game-independent commands."""
