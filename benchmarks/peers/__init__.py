"""Baseline implementations of the benchmarked fights and attack, using other libraries."""
