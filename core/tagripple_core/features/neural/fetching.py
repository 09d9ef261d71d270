"""Puts a model's files into the models folder, from Hugging Face or from the user's own copy."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock

from tagripple_core.errors import reason
from tagripple_core.features.neural.models import Model, ModelError, ModelFile

CHUNK_BYTES = 1 << 18
SILENCE_SECONDS = 10

Progress = Callable[[int, int], None]
"""Takes the bytes done and the bytes in all. May raise CancelledError."""


def fetch(
    model: Model, models_folder: Path, progress: Progress, source: Path | None = None
) -> None:
    """Make a model ready, by copying it from the folder `source` or else by downloading it.

    A model that is ready is left alone. An interrupted download resumes where it stopped.
    """
    if model.is_ready(models_folder):
        return
    folder = model.folder(models_folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with _sole_writer(folder, while_waiting=lambda: progress(0, model.size)):
            done = 0
            for file in model.files:
                with closing(_transfer(model, file, folder, source)) as sizes:
                    for size in sizes:
                        progress(done + size, model.size)
                done += file.size
    except OSError as error:
        raise ModelError(f"Cannot fetch {model.repository}: {reason(error)}.") from error


@contextmanager
def _sole_writer(folder: Path, while_waiting: Callable[[], None]) -> Iterator[None]:
    """Wait for any other process that is fetching the same model."""

    def give_up() -> bool:
        while_waiting()
        return False

    with FileLock(folder / "fetch.lock").acquire(cancel_check=give_up):
        yield


def _transfer(model: Model, file: ModelFile, folder: Path, source: Path | None) -> Generator[int]:
    """Yield the file's size as it grows. It gets its real name only once its checksum is right."""
    target = folder / file.name
    if file.is_complete(target):
        yield file.size
        return
    partial = folder / f"{file.name}.partial"
    with partial.open("ab") as output:
        if source is not None:
            output.truncate(output.seek(0))
        start = output.tell()
        yield start
        chunks = _download(model, file, start) if source is None else _read(source / file.name)
        with closing(chunks):
            while output.tell() < file.size and (chunk := next(chunks, None)) is not None:
                output.write(chunk)
                yield min(output.tell(), file.size)
    if not file.is_intact(partial):
        partial.unlink()
        origin = f"The download of {file.name}" if source is None else source / file.name
        raise ModelError(f"{origin} does not match the checksum of {model.repository}.")
    partial.replace(target)


def _read(path: Path) -> Generator[bytes]:
    if not path.is_file():
        raise ModelError(f"There is no {path.name} in {path.parent}.")
    with path.open("rb") as file:
        while chunk := file.read(CHUNK_BYTES):
            yield chunk


def _download(model: Model, file: ModelFile, start: int) -> Generator[bytes]:
    import httpx2
    from huggingface_hub import get_session, hf_hub_url

    # The hub's client honours its mirror, proxy and offline settings. `hf_hub_download` would add
    # a description of this machine to each request, and keep retrying when there is no network.
    url = hf_hub_url(model.repository, file.name, revision=model.revision)
    headers = {"Range": f"bytes={start}-", "Accept-Encoding": "identity"}
    failure = f"Cannot download {model.repository}"
    try:
        with get_session().stream("GET", url, headers=headers, timeout=SILENCE_SECONDS) as response:
            if not response.is_success:
                status = f"{response.status_code} {response.reason_phrase}"
                raise ModelError(f"{failure}: the server answered {status}.")
            # A server may ignore the range and send the whole file.
            repeated = 0 if response.status_code == httpx2.codes.PARTIAL_CONTENT else start
            for chunk in response.iter_bytes():
                yield chunk[repeated:]
                repeated = max(0, repeated - len(chunk))
    except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
        host = error.request.url.host
        raise ModelError(f"{failure}: no connection to {host} ({reason(error)}).") from error
    except (ValueError, ImportError, httpx2.InvalidURL) as error:
        raise ModelError(f"{failure} with these proxy settings: {reason(error)}.") from error
    except httpx2.HTTPError as error:
        raise ModelError(f"{failure}: the transfer broke off. Try again to resume it.") from error
