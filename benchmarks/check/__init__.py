"""Measures `check`, and fits its models."""
