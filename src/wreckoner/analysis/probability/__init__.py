"""Exact odds of one command."""
