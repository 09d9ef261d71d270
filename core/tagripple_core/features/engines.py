"""An engine supplies feature vectors. Selection and inference are the same for all."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from tagripple_core.errors import TagrippleError
from tagripple_core.features.neural.models import DINOV2, SIGLIP2, Model

if TYPE_CHECKING:
    from tagripple_core.arrays import Floats, Pixels

Describe = Callable[["Pixels"], "Floats"]


@dataclass(frozen=True)
class Encoder:
    name: str
    """Names its vectors in the cache, so the number must rise whenever they change."""
    model: Model | None = None

    def load(self, models_folder: Path) -> Describe:
        """A function from a picture to its vector, which many threads may call at once."""
        if self.model is None:
            from tagripple_core.features import paper

            return paper.describe
        from tagripple_core.features.neural.images import Dinov2Encoder, SiglipImageEncoder

        encoder = Dinov2Encoder if self.model == DINOV2 else SiglipImageEncoder
        return encoder(models_folder).describe


PAPER = Encoder("paper-2")
VISION = Encoder("dinov2-2", DINOV2)
LANGUAGE = Encoder("siglip2-2", SIGLIP2)

ENGINES = {"paper": (PAPER,), "vision": (VISION,), "language": (VISION, LANGUAGE)}
LESSER_ENGINE = {"language": "vision", "vision": "paper"}


def default_engine() -> str:
    return checked_engine(os.environ.get("TAGRIPPLE_ENGINE") or "vision")


def checked_engine(name: str) -> str:
    if name not in ENGINES:
        raise TagrippleError(f"Unknown engine {name!r}. Choose from {', '.join(ENGINES)}.")
    return name


def missing_models(engine: str, models_folder: Path) -> list[Model]:
    models = (encoder.model for encoder in ENGINES[checked_engine(engine)])
    return [model for model in models if model and not model.is_ready(models_folder)]
