"""One outside thing a module: files, git, the journal, terminals, forges."""
