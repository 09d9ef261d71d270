"""From a fresh clone: set up the tools in build/, then build the app and its package into dist/.

    python3 packaging/build.py

The package is a .deb on Debian or Ubuntu, an installer on Windows, and a .dmg on macOS.
"""

import subprocess
import sys

from bootstrap import INTERPRETER, ROOT, install

# Not .venv: PyInstaller would take along whatever optional import it found among the test tools.
ENVIRONMENT = ROOT / "build" / "environment"

if __name__ == "__main__":
    if sys.argv[1:]:
        sys.exit(__doc__)
    install(ENVIRONMENT, extra="freeze")
    sys.exit(subprocess.call([ENVIRONMENT / INTERPRETER, ROOT / "packaging" / "assemble.py"]))
