"""Simulation of whole fights."""
