"""Tagged copies of an album's JPEGs, for Lightroom, which reads no sidecar for them."""

from pathlib import Path

from tagripple_core import tags
from tagripple_core.errors import TagrippleError, reason
from tagripple_core.progress import Watcher
from tagripple_core.records import ExportReport, Problem, SidecarChange, Tag
from tagripple_core.workflows.scanning.embedded import iptc_keys
from tagripple_core.workflows.scanning.shots import Shot
from tagripple_core.workflows.snapshot import Snapshot
from tagripple_core.workflows.workspace import Workspace
from tagripple_core.xmp import fields, files
from tagripple_core.xmp.editing import apply_tags
from tagripple_core.xmp.packet import Packet


def write_copies(
    space: Workspace, folder: Path, caution: float, watcher: Watcher, *, dry_run: bool
) -> ExportReport:
    """No file that exists is ever replaced."""
    folder = folder.expanduser().resolve()
    if folder.is_relative_to(space.folder):
        raise TagrippleError("The folder for copies must be outside the album.")
    if folder.exists() and not folder.is_dir():
        raise TagrippleError(f"{folder} is not a folder.")
    now = Snapshot(space, space.scanner.scan(watcher))
    shots = now.listing.shots
    changes, failed, unchanged, not_jpeg = [], [], 0, 0
    if not dry_run:
        files.remove_staged({str((folder / shot.name).parent) for shot in shots})
    for at, shot in enumerate(shots):
        watcher.report("Copying photos", at, len(shots))
        own = now.tags_of(at, caution)
        try:
            data = _tagged_jpeg(shot, own)
            if data is None:
                not_jpeg += 1
            elif _place(folder / shot.name, data, dry_run=dry_run):
                changes.append(SidecarChange(shot.name, True, tuple(t.name for t in own), ()))
            else:
                unchanged += 1
        except (OSError, TagrippleError) as error:
            failed.append(Problem(shot.name, reason(error)))
    notes = [f"Import {folder} into Lightroom."]
    notes += [f"{not_jpeg} photos are not JPEGs, and were not copied."] if not_jpeg else []
    return ExportReport(tuple(changes), unchanged, tuple(failed), tuple(notes))


def _tagged_jpeg(shot: Shot, wanted: tuple[Tag, ...]) -> bytes | None:
    from tagripple_core.photos.jpeg import is_jpeg, with_xmp, without_iptc_keywords
    from tagripple_core.photos.metadata import read_metadata

    with shot.path.open("rb") as stream:
        if not is_jpeg(start := stream.read(3)):
            return None
        if shot.facts.problem:
            raise TagrippleError(shot.facts.problem)
        jpeg = start + stream.read()
    xmp = read_metadata(shot.path).xmp
    packet = Packet(xmp) if xmp else Packet.blank()
    names = [tag.name for tag in wanted]
    if not apply_tags(packet, wanted, shot.file_tags.for_new_packet(), shot.embedded_keywords):
        # Keywords that are only in a sidecar are not ours, but the copy needs them too.
        if tags.keys(names) <= tags.keys(shot.embedded_keywords):
            return jpeg
        fields.add_keywords(packet, names)
    doomed = iptc_keys(shot.embedded_keywords) - iptc_keys(names)
    jpeg = without_iptc_keywords(jpeg, lambda keyword: tags.key(keyword) in doomed)
    return with_xmp(jpeg, packet.to_bytes())


def _place(path: Path, data: bytes, *, dry_run: bool) -> bool:
    """Returns False if the very same file is there already."""
    if path.exists() or path.is_symlink():
        if path.read_bytes() == data:
            return False
        raise TagrippleError("Another file has that name there. Choose an empty folder")
    if not dry_run:
        path.parent.mkdir(parents=True, exist_ok=True)
        files.replace(files.writable(str(path)), None, data)
    return True
