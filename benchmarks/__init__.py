"""Quality and speed. Run each from the project's root: `python -m benchmarks.NAME`."""
