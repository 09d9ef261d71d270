"""Which models there are, where their files are kept, and whether those files are sound."""

import hashlib
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from tagripple_core.errors import TagrippleError, reason

WEIGHTS = "model.safetensors"
TOKENIZER = "tokenizer.json"
CARRIED = Path(str(files("tagripple_resources") / "models"))
"""The packaged app keeps finished graphs here, which are a third of the size of their weights."""


class ModelError(TagrippleError):
    """A model could not be fetched or loaded."""


@dataclass(frozen=True)
class ModelFile:
    name: str
    size: int
    sha256: str

    def is_complete(self, path: Path) -> bool:
        return path.is_file() and path.stat().st_size == self.size

    def is_intact(self, path: Path) -> bool:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256


@dataclass(frozen=True)
class Model:
    repository: str
    revision: str
    licence: str
    files: tuple[ModelFile, ...]

    @property
    def size(self) -> int:
        """The size of the download, in bytes."""
        return sum(file.size for file in self.files)

    def folder(self, models_folder: Path) -> Path:
        return models_folder / f"{self.repository.replace('/', '--')}-{self.revision[:8]}"

    @property
    def is_carried(self) -> bool:
        return self.folder(CARRIED).is_dir()

    def is_ready(self, models_folder: Path) -> bool:
        """Whether the model can be loaded without a download. Reads no file's contents."""
        folder = self.folder(models_folder)
        return self.is_carried or all(file.is_complete(folder / file.name) for file in self.files)

    @contextmanager
    def opened(self, models_folder: Path) -> Iterator[Path]:
        """The model's folder. A missing model, or trouble with its files, is a ModelError."""
        try:
            if not self.is_ready(models_folder):
                raise ModelError(f"{self.repository} has not been downloaded.")
            yield self.folder(models_folder)
        except OSError as error:
            raise ModelError(f"Cannot load {self.repository}: {reason(error)}.") from error

    def verified_path(self, models_folder: Path, name: str) -> Path:
        """One of the model's files, once its checksum has been found right."""
        path = self.folder(models_folder) / name
        file = next(file for file in self.files if file.name == name)
        if not file.is_intact(path):
            raise self.discard(models_folder, name)
        return path

    def discard(self, models_folder: Path, name: str) -> ModelError:
        """Remove a damaged file, so that it is fetched again, and return the error to raise."""
        (self.folder(models_folder) / name).unlink(missing_ok=True)
        return ModelError(f"{name} of {self.repository} was damaged and must be fetched again.")


def _listed(name: str) -> Model:
    manifest = files("tagripple_resources").joinpath("models.toml").read_text("utf-8")
    entry = tomllib.loads(manifest)[name]
    return Model(**entry | {"files": tuple(ModelFile(**file) for file in entry["files"])})


DINOV2 = _listed("dinov2")
SIGLIP2 = _listed("siglip2")
