"""Our own SQLite storage."""
