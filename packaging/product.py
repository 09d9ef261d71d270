"""What is being built, and where its parts go."""

from importlib.metadata import metadata

from bootstrap import ROOT

VERSION = metadata("tagripple")["Version"]
SUMMARY = metadata("tagripple")["Summary"]

HERE = ROOT / "packaging"
DRAWING = ROOT / "resources" / "tagripple_resources" / "icons" / "tagripple.svg"

WORK = ROOT / "build" / "work"
ICON = WORK / "tagripple.png"
MODELS = WORK / "models"
NOTICES = WORK / "THIRD-PARTY-NOTICES.txt"

DIST = ROOT / "dist"
APP = DIST / "tagripple"
MAC_APP = DIST / "Tagripple.app"
