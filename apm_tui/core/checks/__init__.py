"""Claims against evidence: a function for each check, each giving its findings."""
