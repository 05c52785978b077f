"""The diff, and the review of it."""
