"""Each step beside its best alternative, in the same run: `python -m benchmarks.speed`."""
