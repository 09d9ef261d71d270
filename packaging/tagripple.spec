# PyInstaller's recipe for all three systems. Run it through build.py, which prepares its inputs.

import sys

sys.path.insert(0, SPECPATH)

import contents
import notices
from product import APP, HERE, ICON, MAC_APP, MODELS, NOTICES, VERSION
from PyInstaller.utils.hooks import collect_data_files

analysis = Analysis(
    [HERE / "launcher.py"],
    datas=[
        *collect_data_files("tagripple_core"),
        *collect_data_files("tagripple_resources"),
        (MODELS, "tagripple_resources/models"),
    ],
    hiddenimports=["tagripple_resources"],
    excludes=contents.UNUSED_MODULES,
    module_collection_mode=dict.fromkeys(contents.kernel_modules(), "py"),
)
files = contents.needed(analysis.binaries + analysis.datas)
notices.write(files + analysis.pure + analysis.scripts)
modules = PYZ(analysis.pure)


def executable(name, *, console):
    icon = None if sys.platform == "linux" else str(ICON)
    return EXE(
        modules, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon
    )


# Only on Windows does a program have to choose between a console and none.
executables = [executable("tagripple", console=sys.platform != "darwin")]
if sys.platform == "win32":
    executables.append(executable("tagripple-window", console=False))
folder = COLLECT(*executables, files, name=APP.name)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        [(NOTICES.name, str(NOTICES), "DATA")],
        name=MAC_APP.name,
        icon=str(ICON),
        version=VERSION,
        bundle_identifier="local.tagripple",
        info_plist={
            "LSApplicationCategoryType": "public.app-category.photography",
            "NSPrincipalClass": "NSApplication",
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "Folder",
                    "CFBundleTypeRole": "Viewer",
                    "LSHandlerRank": "Alternate",
                    "LSItemContentTypes": ["public.folder"],
                }
            ],
        },
    )
