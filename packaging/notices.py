"""Writes the third-party notices, from the files that PyInstaller is about to bundle."""

import platform
import re
import subprocess
import sys
import sysconfig
from collections import defaultdict
from collections.abc import Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path
from typing import NamedTuple

from bootstrap import ROOT
from contents import Entry, is_system_file
from product import HERE, NOTICES, WORK
from tagripple_core.features.neural.models import DINOV2

_LICENCE_FILE = re.compile(
    r"\.dist-info/licenses/|/(licen[sc]e|copying|(thirdparty)?notice)[^/]*(?<!\.py)(?<!\.pyc)$",
    re.I,
)
_LIBRARY_FILE = re.compile(r"lib[^/]*\.so[.\d]*|.*\.(dll|dylib)", re.I)
_MICROSOFT_FILE = re.compile(r"(concrt|msvcp|vcomp|vcruntime)140", re.I)
_OURS = (*(ROOT / name for name in ("app", "core", "resources")), HERE, WORK)
_RULE = "=" * 100


class Part(NamedTuple):
    title: str
    facts: list[str]
    texts: list[Path]


def write(entries: list[Entry]) -> None:
    sources = {Path(source).resolve() for _, source, kind in entries if kind != "SYMLINK"}
    # A namespace package has no file.
    parts = [_model(), *_parts({source for source in sources if source.is_file()})]
    parts += [Part(path.stem, [], [path]) for path in sorted((HERE / "licences").iterdir())]
    sections = [(HERE / "notices.txt").read_text("utf-8"), *(f"  {part.title}" for part in parts)]
    for title, facts, texts in parts:
        sections += ["", _RULE, title, *facts, _RULE]
        sections += dict.fromkeys(path.read_text("utf-8", "replace") for path in texts)
    NOTICES.write_text("\n".join(sections), "utf-8")


def _model() -> Part:
    facts = [
        f"Licence: {DINOV2.licence}",
        f"Source: https://huggingface.co/{DINOV2.repository}/tree/{DINOV2.revision}",
        "Changes: converted to an ONNX graph, with its weights rounded to 8 bits",
    ]
    return Part(f"The model {DINOV2.repository}, by Meta Platforms, Inc.", facts, [])


def _parts(sources: set[Path]) -> Iterator[Part]:
    """One for each owner of these files. A file of unknown origin stops the build."""
    for package in sorted(distributions(), key=lambda package: package.name.lower()):
        files = {Path(file.locate()).resolve() for file in package.files or ()}
        if package.name != "tagripple" and (bundled := files & sources):
            yield _python_package(package, files, bundled)
        sources -= files
    sources = {source for source in sources if not any(map(source.is_relative_to, _OURS))}
    if from_debian := {source for source in sources if is_system_file(str(source))}:
        yield from _debian_packages(from_debian)
    sources -= from_debian
    if microsoft := {source for source in sources if _MICROSOFT_FILE.match(source.name)}:
        terms = "Licence: Distributable Code under the Microsoft Visual Studio licence terms"
        yield Part("Microsoft Visual C++ runtime", [terms, *_libraries(microsoft)], [])
    sources -= microsoft
    home = Path(sys.base_prefix).resolve()
    if unknown := [source for source in sources if not source.is_relative_to(home)]:
        sys.exit(f"No licence is known for {', '.join(map(str, unknown))}")
    folder = home if sys.platform == "win32" else Path(sysconfig.get_path("stdlib"))
    yield Part(f"Python {platform.python_version()}", _libraries(sources), [folder / "LICENSE.txt"])


def _python_package(package: Distribution, files: set[Path], bundled: set[Path]) -> Part:
    fields = package.metadata
    stated = fields.get_all("License-Expression") or [
        classifier.rpartition(" :: ")[2]
        for classifier in fields.get_all("Classifier", [])
        if classifier.startswith("License")
    ]
    stated = stated or "".join(fields.get_all("License", [])).strip().splitlines()[:1]
    links = fields.get_all("Home-page", []) + fields.get_all("Project-URL", [])
    texts = sorted(file for file in files if _LICENCE_FILE.search(file.as_posix()))
    facts = [f"Licence: {', '.join(stated) or 'as below'}", *links, *_libraries(bundled)]
    return Part(f"{package.name} {package.version}", facts, texts)


def _debian_packages(sources: set[Path]) -> Iterator[Part]:
    owners = defaultdict(set)
    # dpkg knows some files under /lib, which is a link to /usr/lib.
    patterns = [f"*{source}".replace("*/usr", "*", 1) for source in sources]
    for line in _dpkg_query("--search", *patterns).splitlines():
        package, path = line.split(": ")
        owners[package].add(Path(path))
    for package, files in sorted(owners.items()):
        title = _dpkg_query("--show", "--showformat=${Package} ${Version}", package)
        yield Part(
            title, _libraries(files), [Path("/usr/share/doc", title.split()[0], "copyright")]
        )


def _dpkg_query(*arguments: str) -> str:
    return subprocess.check_output(["dpkg-query", *arguments], text=True)


def _libraries(files: set[Path]) -> list[str]:
    names = {file.name for file in files if _LIBRARY_FILE.fullmatch(file.name)}
    return [f"Library: {name}" for name in sorted(names)]
