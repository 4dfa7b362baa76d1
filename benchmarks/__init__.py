"""Benchmarks and model training. Nothing here ships in the wheel."""
