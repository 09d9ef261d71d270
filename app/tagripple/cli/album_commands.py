"""The commands that work on one album. Each is a thin layer over `Album`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from tagripple.cli import output
from tagripple_core import (
    CAUTIONS,
    DEFAULT_TARGET,
    ENGINES,
    LOCATING_FEATURES,
    TARGETS,
    Album,
    default_engine,
    evaluate,
    format_answers,
    install_models,
    read_answers,
    read_marks,
    write_coco,
)

_FILE = click.Path(path_type=Path)
_folder = click.argument("folder")
_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
_caution = click.option(
    "--caution",
    default="balanced",
    metavar="LEVEL",
    help=f"{', '.join(CAUTIONS)}, or the least confidence.",
)
_engine = click.option(
    "--engine", type=click.Choice(list(ENGINES)), help="Where features come from."
)


@contextmanager
def _indexed(folder: str) -> Iterator[Album]:
    with Album(folder) as album:
        with output.progress_bars() as watcher:
            album.scan(watcher=watcher)
        yield album


@click.command("scan")
@_folder
@_engine
@click.option(
    "--model-folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Take the engine's model from here, not the hub.",
)
@click.option("--target", type=click.FloatRange(0, 1, min_open=True), help="The F1 to stop at.")
@_json
def _scan(
    folder: str, engine: str | None, model_folder: Path | None, target: float | None, as_json: bool
) -> None:
    """Index the photos in FOLDER. The album remembers the options."""
    with Album(folder) as album:
        with output.progress_bars() as watcher:
            if model_folder is not None:
                install_models(
                    engine or album.settings.engine or default_engine(), model_folder, watcher
                )
            if target is not None:
                album.set_target(target)
            album.scan(engine, watcher)
        output.print_status(album.status(), as_json=as_json)


@click.command("next")
@_folder
@click.option("-n", "size", type=click.IntRange(min=1), metavar="N", help="How many photos.")
@_json
def _next(folder: str, size: int | None, as_json: bool) -> None:
    """Name the photos to tag now.

    They stay the same until they are answered. Round 1 has 20 and later rounds have 10, or more
    from 10,000 photos on.
    """
    with _indexed(folder) as album:
        current = album.next_round(size)
    blind = [file for file in current.photos if file in current.blind]
    if as_json:
        output.print_json({"round": current.number, "photos": current.photos, "blind": blind})
        return
    output.say(f"Round {current.number}" if current.photos else "No photo is left to tag")
    for file in current.photos:
        click.echo(file)


@click.command("tag")
@_folder
@click.option("--csv", "table", type=_FILE, required=True, help="A table of file,tags.")
@_json
def _tag(folder: str, table: Path, as_json: bool) -> None:
    """Answer any photos from a table.

    Join a photo's tags with ';'. An empty cell means that it has none.
    """
    answers = read_answers(table)
    with _indexed(folder) as album:
        album.answer(answers)
        output.print_status(album.status(), as_json=as_json)


@click.command("status")
@_folder
@_json
def _status(folder: str, as_json: bool) -> None:
    """Show the counts and the estimated F1."""
    with _indexed(folder) as album:
        output.print_status(album.status(), as_json=as_json)


@click.command("list")
@_folder
@click.option("--tag", help="Only photos with this tag or a child of it.")
@click.option("--csv", "as_csv", is_flag=True, help="Print a table of file,tags.")
@_caution
@_json
def _list(folder: str, tag: str | None, caution: str, as_csv: bool, as_json: bool) -> None:
    """List photos with the tags that an export would write."""
    if as_csv and as_json:
        raise click.UsageError("Choose either --csv or --json.")
    with _indexed(folder) as album:
        photos = album.photos(tag, caution)
    if as_json:
        output.print_json({"photos": photos})
    elif as_csv:
        click.echo(format_answers(photos), nl=False)
    else:
        output.print_photos(photos)


@click.command("export")
@_folder
@click.option("--for", "app", default=DEFAULT_TARGET, metavar="APP", help=f"{', '.join(TARGETS)}.")
@_caution
@click.option(
    "--copies", type=_FILE, metavar="FOLDER", help="Write tagged JPEG copies there instead."
)
@click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")
@click.option("--undo", is_flag=True, help="Take back the latest export.")
@_json
def _export(
    folder: str,
    app: str,
    caution: str,
    copies: Path | None,
    dry_run: bool,
    undo: bool,
    as_json: bool,
) -> int:
    """Write the tags to XMP sidecars."""
    if undo and copies:
        raise click.UsageError("--undo is for sidecars. To take back copies, delete them.")
    with Album(folder) as album, output.progress_bars() as watcher:
        if undo:
            report = album.undo_export(dry_run=dry_run, watcher=watcher)
        elif copies:
            report = album.export_copies(copies, caution, dry_run=dry_run, watcher=watcher)
        else:
            report = album.export(app, caution, dry_run=dry_run, watcher=watcher)
    verb = ("would be " if dry_run else "") + ("restored" if undo else "written")
    output.print_export(report, verb, in_detail=dry_run, as_json=as_json)
    return 1 if report.failed else 0


@click.command("search")
@_folder
@click.argument("text", nargs=-1)
@click.option("--like", metavar="PHOTO", help="Find photos that resemble this one.")
@_json
def _search(folder: str, text: tuple[str, ...], like: str | None, as_json: bool) -> None:
    """Find photos by TEXT, which needs the language engine, or by a photo."""
    if bool(text) == (like is not None):
        raise click.UsageError("Give either TEXT or --like PHOTO.")
    with _indexed(folder) as album:
        matches = album.search(" ".join(text)) if like is None else album.similar(like)
    if as_json:
        output.print_json({"photos": matches})
        return
    for match in matches:
        click.echo(f"{match.file}\t{match.score:.2f}")


@click.command("mark")
@_folder
@click.option("--csv", "table", type=_FILE, required=True, help="A table of boxes or centres.")
@_json
def _mark(folder: str, table: Path, as_json: bool) -> None:
    """Say where tags are, in pixels of the upright photos.

    The columns are file,tag,left,top,right,bottom for boxes, or file,tag,x,y for centres.
    """
    marks = read_marks(table)
    with _indexed(folder) as album:
        album.mark(marks)
        output.print_status(album.status(), as_json=as_json)


@click.command("locate")
@_folder
@click.argument("tags", metavar="[TAG]...", nargs=-1)
@click.option("--features", type=click.Choice(LOCATING_FEATURES), help="What to learn from.")
@click.option("--all", "all_boxes", is_flag=True, help="Also list every photo's weak boxes.")
@_json
def _locate(
    folder: str, tags: tuple[str, ...], features: str | None, all_boxes: bool, as_json: bool
) -> None:
    """Learn where tags are in the photos, and find them."""
    with _indexed(folder) as album, output.progress_bars() as watcher:
        located = album.locate(tags, features, all_boxes=all_boxes, watcher=watcher)
    for name, why in located.passed_over.items():
        output.say(f"Passed over {name!r}. {why}")
    if as_json:
        output.print_json(located)
        return
    for box in located.boxes:
        click.echo("\t".join(map(str, (box.file, box.tag, *box.corners, f"{box.score:.2f}"))))


@click.command("coco")
@_folder
@click.argument("file", type=_FILE)
def _coco(folder: str, file: Path) -> None:
    """Write the album's boxes to FILE, as COCO JSON."""
    with Album(folder) as album:
        write_coco(file, album.glance(), boxes := album.boxes())
    output.say(f"Wrote {len(boxes)} boxes")


@click.command("evaluate")
@_folder
@click.option("--truth", type=_FILE, required=True, help="A table of file,tags for every photo.")
@_engine
@click.option("--rounds", type=click.IntRange(min=1), default=5, show_default=True)
@click.option("--with-paper", is_flag=True, help="Also play the paper's method, to compare with.")
@_json
def _evaluate(
    folder: str, truth: Path, engine: str | None, rounds: int, with_paper: bool, as_json: bool
) -> None:
    """Play the rounds from known tags, and compare true and estimated F1.

    Works in a scratch library, so your own answers play no part and do not change.
    """
    true_tags = read_answers(truth)
    with output.progress_bars() as watcher:
        evaluation = evaluate(
            folder, true_tags, engine=engine, rounds=rounds, with_paper=with_paper, watcher=watcher
        )
    if as_json:
        output.print_json(evaluation)
    else:
        output.print_evaluation(evaluation, with_paper=with_paper)


ALBUM_COMMANDS = [
    _scan,
    _next,
    _tag,
    _status,
    _list,
    _export,
    _search,
    _mark,
    _locate,
    _coco,
    _evaluate,
]
