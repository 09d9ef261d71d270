"""Time how long an installed Tagripple takes to show its window, and to answer `status`.

    python -m checks.start_up PROGRAM

Needs xvfb and xdotool. A cold start has none of the files in PROGRAM's folder in memory.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from checks.debian_root import screen
from checks.smoke import Installed, wait_for
from tests.support.albums import make_album

RUNS = 5


def window_is_up() -> bool:
    search = ["xdotool", "search", "--onlyvisible", "--name", "^Tagripple$"]
    return subprocess.run(search, capture_output=True).returncode == 0


def evict(folder: Path) -> None:
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("rb") as file:
            os.fsync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def seconds(action: Callable[[], object], program: Path, *, cold: bool) -> float:
    if cold:
        evict(program.parent)
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def main() -> None:
    program = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory(prefix="tagripple-") as folder, screen():
        tagripple = Installed([str(program)], Path(folder))
        make_album(Path(folder, "album"))
        tagripple.ask("scan", "album")

        def window() -> None:
            with tagripple.started(tagripple.command):
                wait_for("the window", window_is_up)

        def status() -> None:
            tagripple.ask("status", "album")

        for action in (window, status):
            for cold in (False, True):
                median = statistics.median(seconds(action, program, cold=cold) for _ in range(RUNS))
                print(f"{action.__name__}, {'cold' if cold else 'warm'}: {median:.2f} s")


if __name__ == "__main__":
    main()
