"""The programs that tags are exported for, and what each of them needs."""

from dataclasses import dataclass

from tagripple_core.errors import TagrippleError


@dataclass(frozen=True)
class Target:
    title: str
    reads_long_name: bool
    """IMG.jpg.xmp"""
    reads_short_name: bool
    """IMG.xmp"""
    how_to_load: str
    may_be_darktable: bool = False


DEFAULT_TARGET = "any"
TARGETS = {
    "any": Target(
        "Most programs",
        reads_long_name=True,
        reads_short_name=True,
        how_to_load="Have your catalogue read the photos' metadata again. "
        "Lightroom, Bridge and Capture One need an export of their own.",
        may_be_darktable=True,
    ),
    "digikam": Target(
        "digiKam",
        reads_long_name=True,
        reads_short_name=False,
        how_to_load="In digiKam's settings, turn on Metadata > Sidecars > Read from sidecar "
        "files. Then choose Album > Reread Metadata From Files.",
    ),
    "darktable": Target(
        "darktable",
        reads_long_name=True,
        reads_short_name=False,
        how_to_load="In darktable's storage preferences, turn on 'look for updated XMP files on "
        "startup', then restart it and choose 'keep the XMP edit'. Otherwise it overwrites them.",
        may_be_darktable=True,
    ),
    "lightroom": Target(
        "Lightroom Classic or Bridge",
        reads_long_name=False,
        reads_short_name=True,
        how_to_load="In Lightroom, select the photos and choose Metadata > Read Metadata from "
        "Files. It reads sidecars for camera RAW files only, not for JPEG, TIFF or DNG.",
    ),
    "captureone": Target(
        "Capture One",
        reads_long_name=False,
        reads_short_name=True,
        how_to_load="In Capture One, select the photos and choose Image > Load Metadata.",
    ),
    "immich": Target(
        "Immich",
        reads_long_name=True,
        reads_short_name=True,
        how_to_load="Among Immich's jobs, run Sidecar Metadata: Discover for new sidecars, "
        "and Sync for changed ones.",
    ),
    "photoprism": Target(
        "PhotoPrism",
        reads_long_name=True,
        reads_short_name=True,
        how_to_load="In PhotoPrism's Library, index the folder with Complete Rescan on.",
    ),
}
_OTHER_NAMES = {"bridge": "lightroom"}


def find_target(name: str) -> Target:
    plain = "".join(filter(str.isalnum, name.lower()))
    if target := TARGETS.get(_OTHER_NAMES.get(plain, plain)):
        return target
    raise TagrippleError(f"Unknown program {name!r}. Choose from {', '.join(TARGETS)}.")
