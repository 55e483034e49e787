"""The browser user interface and the HTTP API."""
