"""One reader per agent system, each giving the same Snapshot."""
