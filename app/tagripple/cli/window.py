"""Opening the window, which is the only time that Qt is loaded."""

import sys
from pathlib import Path

import click

from tagripple.system_libraries import require_qt_libraries
from tagripple_core import load_model_runtime


@click.command()
@click.argument(
    "folder", type=click.Path(exists=True, file_okay=False, path_type=Path), required=False
)
def window(folder: Path | None) -> int:
    """Open the window."""
    require_qt_libraries()
    if sys.platform == "win32":
        load_model_runtime()  # It can fail to start on the C++ runtime that Qt brings along.
    from tagripple.gui.application import run

    return run(folder)
