"""From a fresh clone: set up a private environment in .venv, then open the app or test it.

    python3 packaging/bootstrap.py [ARGUMENTS OF TAGRIPPLE]
    python3 packaging/bootstrap.py test [ARGUMENTS OF PYTEST]
    python3 packaging/bootstrap.py tools

The last only installs what tests, linters and benchmarks need.
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
INTERPRETER = "Scripts/python.exe" if os.name == "nt" else "bin/python"
PYTHON = ENVIRONMENT / INTERPRETER
VERSIONS = ROOT / "packaging" / "versions.txt"


def main(arguments: list[str]) -> int:
    command = arguments[0] if arguments else ""
    install(ENVIRONMENT, extra="dev" if command in ("test", "tools") else "")
    if command == "tools":
        return 0
    if command == "test":
        return subprocess.call(
            [PYTHON, "-m", "pytest", *without_window(), *arguments[1:]], cwd=ROOT
        )
    return subprocess.call([PYTHON, "-P", "-m", "tagripple", *arguments])


def install(environment: Path, extra: str) -> None:
    """Does nothing if the same requirements were installed before."""
    if sys.version_info < (3, 11):  # noqa: UP036 (This script must start on any Python.)
        sys.exit("Tagripple needs Python 3.11 or newer.")
    recipe = (ROOT / "pyproject.toml").read_bytes() + VERSIONS.read_bytes() + os.fsencode(ROOT)
    done = environment / f"{hashlib.sha256(recipe).hexdigest()[:16]}-{extra}"
    if any(environment.glob(f"{done.name}*")):  # Any extra includes the app.
        return
    place = environment.relative_to(ROOT)
    print(f"Setting up Tagripple in {place}. This takes a minute or two, once.", file=sys.stderr)
    if subprocess.call([sys.executable, "-m", "venv", environment], stdout=sys.stderr):
        sys.exit(
            "Cannot make an environment. On Debian or Ubuntu: sudo apt-get install python3-venv"
        )
    pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    project = ["--constraint", str(VERSIONS), "--editable", f".[{extra}]" if extra else "."]
    if subprocess.call(
        [str(environment / INTERPRETER), *pip, *project], cwd=ROOT, stdout=sys.stderr
    ):
        sys.exit("Cannot install Tagripple's dependencies; pip's message above says why.")
    done.touch()


def without_window() -> list[str]:
    """Options for pytest that leave out the window's tests, if Qt cannot be loaded here."""
    check = [str(PYTHON), "-m", "tagripple.system_libraries"]
    if subprocess.call(check, env=os.environ | {"QT_QPA_PLATFORM": "offscreen"}) == 0:
        return []
    if os.environ.get("CI"):
        sys.exit(1)
    print("The window's tests are left out until then.", file=sys.stderr)
    return ["-p", "no:pytest-qt", "--ignore=tests/window"]


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
