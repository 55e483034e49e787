"""Conversion of untyped input to typed structs, and matching of user-entered names."""
