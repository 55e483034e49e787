"""Conversion of spreadsheet rows to raw sheet data."""
