"""A terminal dashboard for reviewing and relaying the work of coding agents."""

__version__ = "0.2.0"
