"""What the checks share: a scratch library, and the command line as a user runs it."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

TAGRIPPLE = [sys.executable, "-m", "tagripple"]


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="tagripple-check-") as folder:
        os.environ.update(TAGRIPPLE_HOME=f"{folder}/library", TAGRIPPLE_ENGINE="paper")
        yield Path(folder)


def tagripple(*arguments: object) -> Any:
    command = [*TAGRIPPLE, *map(str, arguments), "--json"]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        sys.exit(f"tagripple {arguments[0]} failed: {result.stderr}")
    return json.loads(result.stdout)


def write_table(path: Path, answers: Mapping[str, list[str]]) -> Path:
    rows = (f'{file},"{";".join(names)}"\n' for file, names in answers.items())
    path.write_text("file,tags\n" + "".join(rows), encoding="utf-8")
    return path
