"""Tagripple's engine. `Album` is the way in; the names here are the public API."""

from tagripple_core import tags
from tagripple_core.album import Album, recent_albums
from tagripple_core.errors import CancelledError, TagrippleError
from tagripple_core.evaluation import Evaluation, RoundScore, evaluate
from tagripple_core.features.engines import ENGINES
from tagripple_core.locations import Locations
from tagripple_core.progress import Progress, Watcher
from tagripple_core.records import (
    Estimate,
    ExportReport,
    Photo,
    Problem,
    RecentAlbum,
    Round,
    SidecarChange,
    Source,
    Status,
    Tag,
)
from tagripple_core.tables import format_answers, read_answers
from tagripple_core.xmp.targets import DEFAULT_TARGET, TARGETS

__all__ = [
    "DEFAULT_TARGET",
    "ENGINES",
    "TARGETS",
    "Album",
    "CancelledError",
    "Estimate",
    "Evaluation",
    "ExportReport",
    "Locations",
    "Photo",
    "Problem",
    "Progress",
    "RecentAlbum",
    "Round",
    "RoundScore",
    "SidecarChange",
    "Source",
    "Status",
    "Tag",
    "TagrippleError",
    "Watcher",
    "evaluate",
    "format_answers",
    "read_answers",
    "recent_albums",
    "tags",
]
