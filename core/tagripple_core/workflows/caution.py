"""The one setting that trades the precision of guesses against their recall."""

from tagripple_core.errors import TagrippleError

Caution = str | float
"""One of the names in CAUTIONS, or the least confidence that a guess needs, from 0 to 1."""

CAUTIONS = {"balanced": 0.0, "cautious": 0.8, "confirmed": 1.0}


def least_confidence(caution: Caution) -> float:
    try:
        least = float(CAUTIONS.get(str(caution).lower(), caution))
    except ValueError:
        least = -1
    if not 0 <= least <= 1:
        raise TagrippleError(
            f"Caution is one of {', '.join(CAUTIONS)}, or a number from 0 to 1, not {caution!r}."
        )
    return least
