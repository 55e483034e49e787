"""Parsers for text, YAML, JSON, delimited text and workbooks."""
