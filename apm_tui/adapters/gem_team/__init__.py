"""gem-team: one orchestrator, and a plan.yaml for each piece of work."""
