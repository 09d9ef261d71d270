"""Starting a sidecar. It hides the photo's own metadata from digiKam, so it begins as a copy.

Left out are dates and orientation, which would override the photo's; develop settings, which
would be applied a second time; and `xmpMM`, which can stop darktable from saving.
"""

from tagripple_core import tags
from tagripple_core.xmp import fields
from tagripple_core.xmp.namespaces import qualified
from tagripple_core.xmp.packet import Packet

MOST_REGIONS_FOR_DARKTABLE = 9

_DESCRIPTIVE = (
    *("dc:", "digiKam:", "lr:", "Iptc4xmpCore:", "Iptc4xmpExt:", "xmpRights:", "exif:GPS"),
    *("xmp:Rating", "xmp:Label", "MicrosoftPhoto:Rating", "MicrosoftPhoto_1_:Rating"),
    *("mwg-rs:", "MP:"),
    *(f"photoshop:{name}" for name in ("City", "State", "Country", "Headline", "Credit", "Source")),
    *(f"photoshop:{name}" for name in ("AuthorsPosition", "CaptionWriter", "Instructions")),
)
_LEFT_OUT = (
    *("dc:date", "dc:format", "exif:GPSTimeStamp", "exif:GPSDate"),
    *("digiKam:CaptionsDate", "digiKam:ImageHistory", "digiKam:ImageUniqueID"),
)
_REGION_LISTS = ("mwg-rs:Regions", "MP:RegionInfo", "Iptc4xmpExt:ImageRegion")


def new_sidecar(
    siblings: list[Packet], embedded: Packet, caption: str, *, for_darktable: bool
) -> Packet:
    """A sidecar with the photo's keywords, rating, captions, places and faces.

    It also hides the file's sidecar of the other name, whose values are newer than the photo's.
    """
    sidecar = Packet.blank()
    for sibling in siblings:
        _copy(sidecar, sibling, (*_LEFT_OUT, *fields.NAMES))
    _copy(sidecar, embedded, _LEFT_OUT)
    for name in _REGION_LISTS:
        if for_darktable and sidecar.count_items(name) > MOST_REGIONS_FOR_DARKTABLE:
            sidecar.remove(name)
    if caption.strip() and not sidecar.has("dc:description"):
        sidecar.add_items("dc:description", "rdf:Alt", [tags.as_text(caption)])
    return sidecar


def _copy(sidecar: Packet, source: Packet, left_out: tuple[str, ...]) -> None:
    wanted, unwanted = tuple(map(qualified, _DESCRIPTIVE)), tuple(map(qualified, left_out))
    sidecar.copy_properties(source, lambda t: t.startswith(wanted) and not t.startswith(unwanted))
