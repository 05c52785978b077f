"""The Graph view: Tasks as cards, and their dependencies as wires."""
