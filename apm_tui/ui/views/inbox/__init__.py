"""The home view: what waits for the user."""
