"""Export a made-up album, and see that the real darktable and digiKam show its tags.

    python -m checks.catalogues [darktable] [digikam]

Needs Debian's darktable, digikam, xvfb and dbus. Both programs run on scratch settings.
Run it as an ordinary user: digiKam does not start as root.
"""

import os
import signal
import sqlite3
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from checks.common import scratch, tagripple, write_table
from tests.support.albums import START, make_photo
from tests.support.xmp import SUBJECT, listed, xmp

Tags = dict[str, set[str]]

ANSWERS = {
    "new.jpg": ["Places|Italy|Rome", "dog", "東京", "R&D"],
    "inside.jpg": ["People|Zoë"],
    "shared.jpg": ["Places|Norway|Ålesund"],
    "other.png": ["Places|Italy|Pisa"],
}
THEIRS = {"inside.jpg": ["embedded"], "shared.jpg": ["theirs"]}
EXPECTED = {file: {*names, *THEIRS.get(file, [])} for file, names in ANSWERS.items()}
SECONDS = 60
DIGIKAM_SETTINGS = """\
[General Settings]
Version={version}
Scan At Start=true

[Album Settings]
Album Path={album}

[Database Settings]
Database Type=QSQLITE
Database Name={home}/
Database Name Thumbnails={home}/
Database Name Face={home}/
Database Name Similarity={home}/

[Metadata Settings]
Use XMP Sidecar For Reading=true
"""


def export_album(album: Path, app: str) -> None:
    for seed, file in enumerate(ANSWERS):
        make_photo(album / file, seed=seed, taken=START)
    make_photo(album / "inside.jpg", seed=9, xmp=xmp(listed(SUBJECT, *THEIRS["inside.jpg"])))
    (album / "shared.jpg.xmp").write_bytes(xmp(listed(SUBJECT, *THEIRS["shared.jpg"])))
    tagripple("tag", album, "--csv", write_table(album.with_suffix(".csv"), ANSWERS))
    tagripple("export", album, "--for", app)


def in_darktable(album: Path, home: Path) -> tuple[str, Tags]:
    """Its version, and the tags in its library once it has imported the album."""
    library = home / "library.db"
    options = ["--core", "--configdir", home, "--library", library]
    run(home, "darktable-cli", album, home / "developed/$(FILE_NAME).jpg", *options)
    names = dict(
        query(home / "data.db", "SELECT id, name FROM tags WHERE name NOT LIKE 'darktable|%'")
    )
    rows = query(library, "SELECT filename, tagid FROM images JOIN tagged_images ON imgid = id")
    shown = by_file((file, names[tag]) for file, tag in rows if tag in names)
    return run(home, "darktable-cli", "--version").split()[3], shown


def in_digikam(album: Path, home: Path) -> tuple[str, Tags]:
    """Its version, and the tags in its database once it has scanned the album."""
    if os.geteuid() == 0:
        sys.exit("digiKam does not start as root. Run this check as an ordinary user.")
    version = run(home, "digikam", "--platform", "offscreen", "--version").split()[-1]
    settings = DIGIKAM_SETTINGS.format(version=version, album=album, home=home)
    (home / "digikamrc").write_text(settings, encoding="utf-8")
    (path := home / "digikam4.db").touch()
    # The first start makes the tables, and then waits for a person to choose a collection.
    run_digikam(
        home, until=lambda: bool(query(path, "SELECT * FROM Settings WHERE keyword = 'Locale'"))
    )
    root = f"volumeid:?path={album}"
    query(path, "INSERT INTO AlbumRoots VALUES (1, 'album', 0, 1, ?, '/')", root)
    run_digikam(home, until=lambda: digikam_tags(path) == EXPECTED)
    return version, digikam_tags(path)


def run_digikam(home: Path, until: Callable[[], bool]) -> None:
    deadline = time.monotonic() + SECONDS
    with subprocess.Popen(
        ["xvfb-run", "--auto-servernum", "dbus-run-session", "digikam"],
        env=environment(home),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as digikam:
        try:
            while digikam.poll() is None and time.monotonic() < deadline:
                time.sleep(1)
                with suppress(sqlite3.OperationalError):  # Not made yet, or busy.
                    if until():
                        return
        finally:
            with suppress(ProcessLookupError):
                os.killpg(digikam.pid, signal.SIGTERM)


def digikam_tags(path: Path) -> Tags:
    sql = """WITH RECURSIVE paths (id, path) AS (
                 SELECT id, name FROM Tags WHERE pid = 0 AND name != '_Digikam_Internal_Tags_'
                 UNION ALL
                 SELECT Tags.id, path || '|' || name FROM Tags JOIN paths ON pid = paths.id
             )
             SELECT name, path FROM Images JOIN ImageTags ON imageid = Images.id
             JOIN paths ON paths.id = tagid"""
    return by_file(query(path, sql))


def query(path: Path, sql: str, *parameters: object) -> list[Any]:
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(sql, parameters).fetchall()


def by_file(rows: Iterable[tuple[str, str]]) -> Tags:
    shown = defaultdict(set)
    for file, name in rows:
        shown[file].add(name)
    return shown


def environment(home: Path) -> dict[str, str]:
    places = ("HOME", "TMPDIR", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME")
    return {"PATH": os.environ["PATH"], "LANG": "C.UTF-8"} | dict.fromkeys(places, str(home))


def run(home: Path, *command: object) -> str:
    return subprocess.run(
        list(map(str, command)),
        env=environment(home),
        capture_output=True,
        text=True,
        timeout=SECONDS,
    ).stdout


def main() -> int:
    programs = {"darktable": in_darktable, "digikam": in_digikam}
    wrong = 0
    for app in sys.argv[1:] or programs:
        with scratch() as root:
            export_album(root / "album", app)
            (root / "home").mkdir()
            version, shown = programs[app](root / "album", root / "home")
        print(app, version)
        for file, expected in EXPECTED.items():
            held = shown.get(file, set())
            wrong += held != expected
            print(f"  {'ok' if held == expected else 'WRONG':5} {file}: {'; '.join(sorted(held))}")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
