"""What an export would do to one photo's sidecars, worked out from their bytes as they are now."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tagripple_core.errors import TagrippleError, is_passing, reason
from tagripple_core.photos.formats import without_extension
from tagripple_core.photos.sidecars import PhotoFile
from tagripple_core.records import Problem, SidecarChange, Source, Tag
from tagripple_core.workflows.scanning.embedded import embedded_packet
from tagripple_core.workflows.scanning.shots import Shot
from tagripple_core.xmp import files
from tagripple_core.xmp.editing import KeywordChange, apply_tags
from tagripple_core.xmp.file_tags import FileTags
from tagripple_core.xmp.packet import Packet
from tagripple_core.xmp.regions import Corners, apply_boxes
from tagripple_core.xmp.seeding import new_sidecar
from tagripple_core.xmp.targets import Target


class Write(NamedTuple):
    change: SidecarChange
    path: str
    before: bytes | None
    after: bytes


@dataclass
class Plan:
    writes: list[Write] = field(default_factory=list)
    unchanged: int = 0
    failed: list[Problem] = field(default_factory=list)


class _Sidecar(NamedTuple):
    owner: PhotoFile
    name: str
    path: str
    data: bytes | None
    packet: Packet | None


def plan_shot(
    shot: Shot,
    target: Target,
    settle: Callable[[FileTags], tuple[Tag, ...]],
    boxes: Mapping[str, Sequence[Corners]],
) -> Plan:
    """If one of a photo's sidecars cannot be read, none is written: a new one could hide it."""
    sidecars = []
    for owner in shot.files:
        for name in _sidecar_names(owner, target):
            path = owner.file.folder + name.rpartition("/")[2]
            try:
                data = files.read(path)
                packet = None if data is None else Packet(data)
            except (OSError, TagrippleError) as error:
                return Plan(failed=[Problem(name, reason(error))])
            sidecars.append(_Sidecar(owner, name, path, data, packet))

    held = [FileTags.read(sidecar.packet) for sidecar in sidecars if sidecar.packet]
    in_files = FileTags.merge(held, shot.embedded_keywords)
    wanted = settle(in_files)
    only_theirs = wanted == tuple(Tag(name, Source.FILE) for name in in_files.keywords)
    plan = Plan()
    for sidecar in sidecars:
        known = in_files if sidecar.packet else in_files.for_new_packet()
        if sidecar.packet is None and only_theirs and not known.removed and not any(boxes.values()):
            plan.unchanged += 1
            continue
        siblings = [s.packet for s in sidecars if s.packet and s.owner is sidecar.owner]
        try:
            bare = shot.facts.bare and len(shot.files) == 1 and not siblings
            packet = sidecar.packet or (
                Packet.blank() if bare else _seed(sidecar.owner, siblings, target)
            )
            edit = apply_tags(packet, wanted, known, shot.embedded_keywords)
            orientation = shot.orientations[shot.files.index(sidecar.owner)]
            if apply_boxes(packet, [tag.name for tag in wanted], boxes, orientation):
                edit = edit or KeywordChange((), ())
            path = files.writable(sidecar.path) if edit else sidecar.path
        except (OSError, TagrippleError) as error:
            plan.failed.append(Problem(sidecar.name, reason(error)))
            continue
        if edit is None:
            plan.unchanged += 1
        else:
            change = SidecarChange(sidecar.name, sidecar.data is None, *edit)
            plan.writes.append(Write(change, path, sidecar.data, packet.to_bytes()))
    return plan


def _sidecar_names(photo: PhotoFile, target: Target) -> Iterator[str]:
    """The sidecars that exist, and a new one unless the target reads one of those."""
    yield from (sidecar.name for sidecar in photo.sidecars)
    short_is_read = target.reads_short_name and photo.owns_short_name
    long_is_read = target.reads_long_name or not short_is_read
    if (photo.long_sidecar and long_is_read) or (photo.short_sidecar and short_is_read):
        return
    yield f"{photo.file.name if long_is_read else without_extension(photo.file.name)}.xmp"


def _seed(photo: PhotoFile, siblings: list[Packet], target: Target) -> Packet:
    from tagripple_core.photos.metadata import Metadata, read_metadata

    try:
        metadata = read_metadata(Path(photo.file.path))
    except Exception as error:  # A damaged photo has no metadata for a sidecar to hide.
        if is_passing(error):
            raise TagrippleError(f"Cannot read the photo: {reason(error)}") from error
        metadata = Metadata()
    embedded, caption = embedded_packet(metadata.xmp), metadata.iptc_caption
    return new_sidecar(siblings, embedded, caption, for_darktable=target.may_be_darktable)
