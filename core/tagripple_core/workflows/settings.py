"""What an album remembers from one opening to the next."""

from dataclasses import dataclass, field

from tagripple_core.features.engines import default_engine


@dataclass(frozen=True)
class Settings:
    engine: str = field(default_factory=default_engine)
    target: float = 0.7
    """The estimated F1 at which stopping is suggested."""
