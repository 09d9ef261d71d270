"""Packs the app folder as a .deb."""

import gzip
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from string import Template

from PIL import Image

from bootstrap import ROOT
from product import APP, DIST, DRAWING, HERE, ICON, NOTICES, SUMMARY, VERSION, WORK
from tagripple.system_libraries import ALWAYS, FOR_WAYLAND, FOR_X11

_TOOLS = ("binutils", "dpkg-dev", "libpython3-dev")
_TREE = WORK / "debian" / "tagripple"
_INSTALLED = _TREE / "usr/lib/tagripple"
_ICON_SIDES = (48, 256)
# Where no file manager is set as the default, the first entry by name opens every folder.
_DESKTOP_ENTRY = "zz-tagripple.desktop"


def require_tools() -> None:
    """Install what is missing of them, and of the libraries that the app carries or depends on."""
    if not shutil.which("apt-get"):
        sys.exit("The Linux app is built on Debian or Ubuntu.")
    libraries = [library.debian_package for library in ALWAYS + FOR_X11 + FOR_WAYLAND]
    install = ["apt-get", "install", "--no-install-recommends", "--no-upgrade", *_TOOLS, *libraries]
    plan = subprocess.run([*install, "--simulate"], capture_output=True, text=True)
    if plan.returncode or "\nInst " in plan.stdout:
        print(f"The build needs system packages: {shlex.join(install)}", flush=True)
        as_root = ["sudo"] if os.geteuid() else []
        subprocess.check_call([*as_root, "apt-get", "update", "-qq"])
        subprocess.check_call([*as_root, *install, "--no-remove", "-qq"])


def pack() -> Path:
    _lay_out()
    architecture = _output("dpkg", "--print-architecture")
    size = sum(path.lstat().st_size for path in _TREE.rglob("*"))
    control = Template((HERE / "linux" / "control").read_text("utf-8")).substitute(
        version=VERSION,
        architecture=architecture,
        kibibytes=size // 1024,
        libraries=_libraries_needed(),
        summary=SUMMARY.removesuffix("."),
    )
    _place("DEBIAN/control").write_text(control, "utf-8")
    _set_permissions()
    package = DIST / f"tagripple_{VERSION}_{architecture}.deb"
    _output("dpkg-deb", "--root-owner-group", "-Zxz", "--build", str(_TREE), str(package))
    return package


def _lay_out() -> None:
    shutil.copytree(APP, _INSTALLED, symlinks=True)
    _place("usr/bin/tagripple").symlink_to("../lib/tagripple/tagripple")
    for source, name in (
        (HERE / "linux" / "tagripple.desktop", f"applications/{_DESKTOP_ENTRY}"),
        (HERE / "linux" / "lintian-overrides", "lintian/overrides/tagripple"),
        (DRAWING, "icons/hicolor/scalable/apps/tagripple.svg"),
    ):
        shutil.copyfile(source, _place(f"usr/share/{name}"))
    (_INSTALLED / NOTICES.name).rename(_place("usr/share/doc/tagripple/copyright"))
    changes = gzip.compress((ROOT / "CHANGELOG.md").read_bytes(), mtime=0)
    _place("usr/share/doc/tagripple/changelog.gz").write_bytes(changes)
    with Image.open(ICON) as icon:
        for side in _ICON_SIDES:
            path = _place(f"usr/share/icons/hicolor/{side}x{side}/apps/tagripple.png")
            icon.resize((side, side), Image.Resampling.LANCZOS).save(path)


def _libraries_needed() -> str:
    """The packages that the app's binaries link to. A library that is nowhere stops the build."""
    (WORK / "debian" / "control").touch()  # dpkg-shlibdeps expects a source package,
    _place("DEBIAN/control")  # and knows the package's own libraries by this folder.
    # A line with no package tells it that the library of that name needs none.
    carried = (path.name.replace(".so.", " ") for path in _INSTALLED.glob("_internal/lib*.so.*"))
    (WORK / "debian" / "shlibs.local").write_text("".join(f"{name}\n" for name in carried))
    files = [path for path in _INSTALLED.rglob("*.so*") if not path.is_symlink()]
    # Qt loads its GTK theme only on desktops that have GTK.
    binaries = [_INSTALLED / "tagripple", *(path for path in files if path.name != "libqgtk3.so")]
    options = ["-O", "--warnings=0", "--ignore-missing-info", f"-l{_INSTALLED / '_internal'}"]
    found = _output("dpkg-shlibdeps", *options, *map(str, binaries))
    return found.removeprefix("shlibs:Depends=")


def _set_permissions() -> None:
    """The builder's umask must not decide who can run the app."""
    for path in (_TREE, *_TREE.rglob("*")):
        if not path.is_symlink():
            path.chmod(0o755 if path.is_dir() or path == _INSTALLED / "tagripple" else 0o644)


def _place(name: str) -> Path:
    (_TREE / name).parent.mkdir(parents=True, exist_ok=True)
    return _TREE / name


def _output(*command: str) -> str:
    return subprocess.check_output(command, cwd=WORK, text=True).strip()
