"""The game-independent engine: rule contexts, tables, effects, turns, events, rulings and `Game`."""
