"""Formats the results of odds and simulations for a terminal."""
