"""Hex geometry: coordinates, terrain, line of sight and paths. Nothing here depends on a unit or a game."""
