"""Automatic play: one policy over legal actions, for the `auto` command and the simulator."""
