"""What the app takes along, where PyInstaller's own choice would be wrong."""

import sys
from fnmatch import fnmatch
from pathlib import Path, PurePath

from bootstrap import ROOT
from tagripple.system_libraries import FOR_X11

Entry = tuple[str, str, str]
"""As PyInstaller lists a file: its name in the app, its source, and its kind."""

UNUSED_MODULES = [
    "PIL.ImageQt",
    "PIL.ImageTk",
    "PySide6.QtNetwork",
    "fsspec",
    "hf_xet",
    "numba.np.ufunc.omppool",
    "numba.np.ufunc.tbbpool",
    "onnx.reference",
    "readline",
    "setuptools",
    "tkinter",
]
_UNUSED_FILES = [
    "*qt6eglfs*",
    "*qt6network*",
    "*qt6opengl*",
    "*qtnetwork*",
    "*qtopengl*",
    "*opengl32sw.dll",
    "pyside6/*translations/*",
    "pyside6/*plugins/egldeviceintegrations/*",
    "pyside6/*plugins/generic/*",
    "pyside6/*plugins/wayland-graphics-integration-*",
    "pyside6/*plugins/xcbglintegrations/*",
    *(
        f"pyside6/*plugins/platforms/*q{name}*"
        for name in ("direct2d", "eglfs", "linuxfb", "minimal", "vkkhrdisplay", "vnc")
    ),
    *(
        f"pyside6/*plugins/imageformats/*q{name}.*"
        for name in ("gif", "icns", "pdf", "tga", "tiff", "wbmp", "webp")
    ),
    "*virtualkeyboard*",
    "*opencv_videoio_ffmpeg*",
    "*/libonnxruntime.*",  # These two are for C programs; the Python extension has it all inside.
    "*/onnxruntime.dll",
    "lxml/html/*",
    "lxml/isoschematron/*",
    "lxml/objectify.*",
    "*/direct_url.json",  # Names the folder of the clone.
    "*/__pycache__/*",  # What numba compiled in the clone.
    "api-ms-win-*",  # Windows 10 has these two.
    "ucrtbase.dll",
]
# Linux desktops have the rest, and an older copy of it would clash with their drivers and themes.
_CARRIED_SYSTEM_LIBRARIES = (
    *(library.file for library in FOR_X11 if "libxcb" in library.file),
    *("libxkbcommon.", "libxkbcommon-x11."),  # These two must be of one version.
    *("libpython", "libbz2.", "libcrypto.", "libffi.", "liblzma.", "libsqlite3.", "libssl."),
)


def kernel_modules() -> list[str]:
    """Those that must stay source files, or numba keeps a cache for each working directory."""
    core = ROOT / "core"
    return [
        ".".join(path.relative_to(core).with_suffix("").parts)
        for path in core.rglob("*.py")
        if "cache=True" in path.read_text("utf-8")
    ]


def needed(entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if not _is_unused(entry) and not _is_the_desktops(entry)]


def is_system_file(source: str) -> bool:
    return sys.platform == "linux" and Path(source).resolve().is_relative_to("/usr/lib")


def _is_unused(entry: Entry) -> bool:
    name = PurePath(entry[0]).as_posix().lower()
    return any(fnmatch(name, pattern) for pattern in _UNUSED_FILES)


def _is_the_desktops(entry: Entry) -> bool:
    name, source, kind = entry
    is_carried = name.startswith(_CARRIED_SYSTEM_LIBRARIES)
    return kind == "BINARY" and is_system_file(source) and not is_carried
