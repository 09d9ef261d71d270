"""Timing two ways of doing one thing."""

import time
from collections.abc import Callable
from typing import NamedTuple


class Comparison(NamedTuple):
    work: str
    beside: str
    ours: float
    theirs: float
    unit: str = "s"

    def row(self) -> list[str]:
        ratio = self.theirs / self.ours
        verdict = f"{ratio:.1f}× less" if ratio >= 1 else f"{1 / ratio:.2f}× as much"
        return [
            self.work,
            self.beside,
            f"{self.ours:.3g} {self.unit}",
            f"{self.theirs:.3g} {self.unit}",
            verdict,
        ]


def best_of(
    repeats: int, work: Callable[[], object], before: Callable[[], object] = lambda: None
) -> float:
    """The shortest time, which is the one that other programs disturbed least."""
    times = []
    for _ in range(repeats):
        before()
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)
