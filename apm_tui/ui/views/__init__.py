"""One module or package per view."""
