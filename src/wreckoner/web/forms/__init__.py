"""Forms generated from struct definitions."""
