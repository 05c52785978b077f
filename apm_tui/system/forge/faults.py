"""Why a forge gave us nothing. No text here holds a token."""

import time

from apm_tui.core.errors import Refusal


class ForgeFault(Refusal):
    """The server did nothing, unless this is a NoAnswer."""


class NoAnswer(ForgeFault):
    """The request may have been carried out."""


class Missing(ForgeFault):
    pass


class RateLimited(ForgeFault):
    def __init__(self, server: str, until: float) -> None:
        clock = time.strftime("%H:%M:%S", time.localtime(until))
        super().__init__(f"{server} has set a rate limit, so nothing is asked of it until {clock}")
        self.until = until
