"""Running a project's own commands, and reading what they say."""
