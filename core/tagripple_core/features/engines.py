"""An engine supplies feature vectors. Selection and inference are the same for all."""

from tagripple_core.errors import TagrippleError

ENGINES = ("paper",)
DEFAULT_ENGINE = "paper"


def checked_engine(name: str) -> str:
    if name not in ENGINES:
        raise TagrippleError(f"Unknown engine {name!r}. Choose from {', '.join(ENGINES)}.")
    return name
