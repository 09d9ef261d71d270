"""What a photo's files say about its tags."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from tagripple_core import tags
from tagripple_core.xmp import fields
from tagripple_core.xmp.ledger import Ledger
from tagripple_core.xmp.packet import Packet

# Hierarchies in which programs keep notes to themselves.
_HOUSEKEEPING = ("darktable|", "_digikam_internal_tags_|")
_TIMES = ("exif:DateTimeOriginal", "photoshop:DateCreated", "xmp:CreateDate")


class FileTags(NamedTuple):
    keywords: list[str]
    """Every keyword that is not one of our guesses."""
    added: list[str]
    """Those of `keywords` and `removed` that were never anyone else's."""
    guessed: dict[str, float]
    """Guesses from an earlier export, with their confidence."""
    dropped: list[str]
    """Written by us, and since removed by another program."""
    removed: list[str]
    """Removed by us. A copy inside the photo must not bring these back."""
    restored: list[str]
    """Removed by us, and since put back by another program."""

    @classmethod
    def read(cls, packet: Packet, flat: Iterable[str] = ()) -> Self:
        ledger = Ledger.read(packet)
        gone = tags.keys(ledger.removed)
        written = ledger.written()
        present = tags.keys([*fields.still_present(packet, written), *_overwritten(packet, ledger)])
        names = [n for n in fields.read_keywords(packet, flat) if not _is_housekeeping(n)]
        dropped = [name for name in written if tags.key(name) not in present]
        # What is left of a dropped tag in the flat field is not a keyword either.
        remnants = tags.keys(level for name in dropped for level in tags.levels(name))
        remnants -= tags.keys(fields.read_paths(packet))
        remnants |= tags.keys(fields.garbled(n for n in written if tags.key(n) in present))
        not_keywords = tags.keys([*ledger.inferred, *dropped]) | (remnants - present)
        held = tags.keys(names)
        return cls(
            keywords=[name for name in names if tags.key(name) not in not_keywords],
            added=[name for name in ledger.added if tags.key(name) in present | gone],
            guessed={n: value for n, value in ledger.inferred.items() if tags.key(n) in present},
            dropped=dropped,
            removed=[name for name in ledger.removed if tags.key(name) not in held],
            restored=[name for name in ledger.removed if tags.key(name) in held],
        )

    @classmethod
    def merge(cls, sidecars: list["FileTags"], embedded: Sequence[str]) -> "FileTags":
        """One photo's tags, from all its sidecars and the keywords inside its files."""
        if not sidecars and not embedded:
            return NO_TAGS
        if len(sidecars) == 1 and not (embedded or sidecars[0].dropped or sidecars[0].removed):
            return sidecars[0]
        guessed = {name: value for part in sidecars for name, value in part.guessed.items()}
        dropped = [name for part in sidecars for name in part.dropped]
        kept = [name for part in sidecars for name in part.keywords]
        # We remove a tag from all sidecars at once, so one that has it has got it back.
        buried = [name for part in sidecars for name in part.removed]
        restored = [name for name in buried if tags.key(name) in tags.keys(kept)]
        restored += [name for part in sidecars for name in part.restored]
        removed = [name for name in buried if tags.key(name) not in tags.keys([*kept, *dropped])]
        absent = tags.keys([*guessed, *dropped, *removed])
        # IPTC has no hierarchy: its "Rome" is the sidecar's "Places|Rome".
        paths = [name for name in (*kept, *guessed, *dropped, *removed) if tags.SEPARATOR in name]
        repeats = tags.keys(level for path in paths for level in tags.levels(path))
        unwanted = absent | (repeats - tags.keys(kept))
        keywords = [n for n in tags.distinct([*kept, *embedded]) if tags.key(n) not in unwanted]
        added = [name for part in sidecars for name in part.added]
        return cls(keywords, added, guessed, dropped, removed, restored)

    def for_new_packet(self) -> Self:
        """One that starts from the photo's own keywords must lose the dropped ones too."""
        return self._replace(removed=[*self.removed, *self.dropped])


NO_TAGS = FileTags([], [], {}, [], [], [])


def capture_times(packet: Packet) -> list[str]:
    """XMP's candidates for the capture time, best first."""
    return [text for name in _TIMES for text in packet.values(name)]


def _overwritten(packet: Packet, ledger: Ledger) -> list[str]:
    """A person may remove one tag, or every guess, but hardly all that they gave a photo."""
    gone = tags.keys(ledger.removed)
    added = [name for name in ledger.added if tags.key(name) not in gone]
    ours = [*added, *ledger.inferred]
    return ours if added and len(ours) > 1 and fields.overwritten_by_darktable(packet, ours) else []


def _is_housekeeping(name: str) -> bool:
    return tags.key(name).startswith(_HOUSEKEEPING)


def orientation(packet: Packet) -> int | None:
    """The EXIF orientation that a catalogue has recorded, as when the user turns a photo."""
    return next((int(v) for v in packet.values("tiff:Orientation") if v in list("12345678")), None)
