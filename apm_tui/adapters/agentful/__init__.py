"""agentful: one orchestrator, its JSON state and the decisions that it files."""
