"""Readers and writers for Wreckoner's and other programs' file formats."""
