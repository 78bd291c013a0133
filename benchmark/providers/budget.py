"""Stopping a run before it spends more than it may."""

from benchmark.providers.calls import Answer, Ending, FatalError


class Budget:
    def __init__(self, dollars: float, spent: float) -> None:
        self._dollars, self._spent = dollars, spent
        self._dearest: float | None = None
        self._is_blind = False

    def note(self, answer: Answer) -> None:
        if answer.cost is not None:
            self._spent += answer.cost
            self._dearest = max(self._dearest or 0, answer.cost)
        elif answer.ending != Ending.ERROR:
            self._is_blind = True

    def affordable(self, wanted: int, in_flight: int) -> int:
        """Each call is expected to cost as much as the dearest so far. Until one has a price, they go singly."""
        if self._is_blind:
            raise FatalError("The service reports no token counts, so the budget cannot be kept. Resume without one.")
        left = self._dollars - self._spent
        if self._dearest is None:
            calls = int(left > 0)
        else:
            calls = int(left / self._dearest + 1e-9) if self._dearest else wanted + in_flight
        if calls <= 0 and not in_flight:
            raise FatalError(f"${self._spent:,.2f} of its budget of ${self._dollars:,.2f} is spent. Raise it to go on.")
        return min(wanted, calls - in_flight)
