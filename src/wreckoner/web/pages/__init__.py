"""One package for each page, with its templates and styles."""
