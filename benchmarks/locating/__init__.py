"""Measures locating on INRIA Person and PASCAL VOC 2007. Run `python -m benchmarks.locating`."""
