"""Adapters for other libraries. Each module needs its extra, so it is imported by itself."""
