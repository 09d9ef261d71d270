"""Qt aborts the process on Linux when a system library is missing, so we look first."""

import ctypes
import os
import shutil
import sys
from typing import NamedTuple

from tagripple_core import TagrippleError


class Library(NamedTuple):
    file: str
    debian_package: str


ALWAYS = (
    Library("libEGL.so.1", "libegl1"),
    Library("libGL.so.1", "libgl1"),
    Library("libX11.so.6", "libx11-6"),
    Library("libdbus-1.so.3", "libdbus-1-3"),
    Library("libfontconfig.so.1", "libfontconfig1"),
    Library("libfreetype.so.6", "libfreetype6"),
    Library("libglib-2.0.so.0", "libglib2.0-0"),
    Library("libxkbcommon.so.0", "libxkbcommon0"),
    Library("libzstd.so.1", "libzstd1"),
)
FOR_X11 = (
    Library("libX11-xcb.so.1", "libx11-xcb1"),
    Library("libxcb-cursor.so.0", "libxcb-cursor0"),
    Library("libxcb-icccm.so.4", "libxcb-icccm4"),
    Library("libxcb-image.so.0", "libxcb-image0"),
    Library("libxcb-keysyms.so.1", "libxcb-keysyms1"),
    Library("libxcb-randr.so.0", "libxcb-randr0"),
    Library("libxcb-render-util.so.0", "libxcb-render-util0"),
    Library("libxcb-render.so.0", "libxcb-render0"),
    Library("libxcb-shape.so.0", "libxcb-shape0"),
    Library("libxcb-shm.so.0", "libxcb-shm0"),
    Library("libxcb-sync.so.1", "libxcb-sync1"),
    Library("libxcb-util.so.1", "libxcb-util1"),
    Library("libxcb-xfixes.so.0", "libxcb-xfixes0"),
    Library("libxcb-xkb.so.1", "libxcb-xkb1"),
    Library("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
)
FOR_WAYLAND = (
    Library("libwayland-client.so.0", "libwayland-client0"),
    Library("libwayland-cursor.so.0", "libwayland-cursor0"),
)


def require_qt_libraries() -> None:
    """Raise an error that says what to install, or that there is no screen to open on."""
    if sys.platform != "linux":
        return
    on_wayland = bool(os.environ.get("WAYLAND_DISPLAY"))
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if on_wayland else "xcb")
    extra = {"xcb": FOR_X11, "wayland": FOR_WAYLAND}.get(platform, ())
    if missing := [library for library in (*ALWAYS, *extra) if not _loads(library.file)]:
        raise TagrippleError(f"The window needs system libraries. {_how_to_install(missing)}")
    if platform == "xcb" and not _x_server_answers():
        raise TagrippleError("There is no display for the window. For commands, try --help.")


def _loads(file: str) -> bool:
    try:
        ctypes.CDLL(file)
    except OSError:
        return False
    return True


def _x_server_answers() -> bool:
    xlib = ctypes.CDLL("libX11.so.6")
    xlib.XOpenDisplay.restype = ctypes.c_void_p
    # Left open: a server that loses its last client resets, and would then refuse Qt.
    return bool(xlib.XOpenDisplay(None))


def _how_to_install(missing: list[Library]) -> str:
    if shutil.which("apt-get"):
        packages = " ".join(library.debian_package for library in missing)
        return f"Install them with: sudo apt-get install {packages}"
    # RPM's package managers find a package by a library that it provides.
    if manager := next(filter(shutil.which, ("dnf", "zypper")), None):
        provides = " ".join(f"'{library.file}()(64bit)'" for library in missing)
        return f"Install them with: sudo {manager} install {provides}"
    return f"Install the packages that hold {', '.join(library.file for library in missing)}."


if __name__ == "__main__":
    try:
        require_qt_libraries()
    except TagrippleError as error:
        sys.exit(str(error))
