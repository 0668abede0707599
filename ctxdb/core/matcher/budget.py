"""Stopping a search that runs away, or that nobody waits for any more."""

from ctxdb.errors import UsageError

# The unit is one step of one state for 64 tokens, about two nanoseconds. It is counted and not timed, so
# that a busy machine refuses nothing more.
ALLOWANCE = 500_000_000
FOR_A_TOKEN = 30
LEAST_STEP = 1500  # what the calls to NumPy cost, however short the bitsets


class Budget:
    """Shared by a search's threads. It grows as stretches are begun, so a runaway stops in the first few."""

    def __init__(self) -> None:
        self._left = ALLOWANCE
        self._abandoned = False

    def allow(self, tokens: int) -> None:
        self._left += FOR_A_TOKEN * tokens

    def spend(self, units: int, *, times: int = 1) -> None:
        self._left -= max(units, LEAST_STEP) * times
        if self._left < 0 or self._abandoned:
            raise UsageError(
                "The pattern can match in too many ways, and was stopped. "
                "Bound its gaps, as in []{0,5}, or say more about one of its tokens."
            )

    def abandon(self) -> None:
        self._abandoned = True
