"""Packs the macOS app as a disk image."""

import platform
import shutil
import subprocess
import sys
from pathlib import Path

from product import DIST, MAC_APP, NOTICES, VERSION, WORK


def require_tools() -> None:
    # PyInstaller edits and signs each library with programs from Apple's command line tools.
    if subprocess.call(["xcode-select", "--print-path"], stdout=subprocess.DEVNULL):
        sys.exit("The build needs Apple's command line tools: xcode-select --install")


def pack() -> Path:
    volume = WORK / "volume"
    subprocess.check_call(["ditto", MAC_APP, volume / MAC_APP.name])
    shutil.copy(NOTICES, volume)
    (volume / "Applications").symlink_to("/Applications")
    image = DIST / f"Tagripple-{VERSION}-{platform.machine()}.dmg"
    options = ["-volname", "Tagripple", "-fs", "HFS+", "-format", "ULMO", "-ov"]
    subprocess.check_call(["hdiutil", "create", *options, "-srcfolder", volume, image])
    return image
