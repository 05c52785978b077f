"""The work behind a message, a Task or a Stage."""

from apm_tui.mediator.works.locator import Works

__all__ = ["Works"]
