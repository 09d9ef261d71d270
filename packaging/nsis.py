"""Packs the Windows app folder as an installer."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image

from product import APP, DIST, HERE, ICON, VERSION, WORK

_SEARCHED = os.pathsep.join([*os.get_exec_path(), os.path.expandvars(r"%ProgramFiles(x86)%\NSIS")])
_MAKENSIS = shutil.which("makensis", path=_SEARCHED) or ""


def require_tools() -> None:
    if not _MAKENSIS:
        sys.exit("The build needs NSIS: winget install NSIS.NSIS")


def pack() -> Path:
    installer, icon = DIST / f"Tagripple-{VERSION}-setup.exe", WORK / "installer.ico"
    with Image.open(ICON) as picture:
        picture.save(icon)
    names = {"APP": APP, "ICON": icon, "INSTALLER": installer, "VERSION": VERSION}
    defines = [f"-D{name}={value}" for name, value in names.items()]
    subprocess.check_call([_MAKENSIS, "-V2", *defines, HERE / "windows" / "installer.nsi"])
    return installer
