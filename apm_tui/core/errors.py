"""The failures that reach the user as a sentence, each with its exit code."""


class Failure(Exception):
    exit_code = 1


class Refusal(Failure):
    """The request was understood, and a rule or a guard stands against it."""


class UsageError(Failure):
    """The request names nothing that we know: a workspace, an id, a setting."""

    exit_code = 2


# What reading or running the agents' work may raise, and is then reported in place of its result.
WORK_ERRORS = (Failure, OSError, ValueError)
