"""Agentic Project Management 1.0 and 1.1, with its Auto and Semi variants."""
