"""The encounter's SQLite file: its journal, snapshots and migrations."""
