"""Reading the agents' repositories without a lock, a write or a program of theirs."""
