"""Benchmarks beside other environments. Run them with `python -m benchmarks`."""
