"""Enumeration of every execution path of a rule, used by the exact odds and the attack estimates."""
