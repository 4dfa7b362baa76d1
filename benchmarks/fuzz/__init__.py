"""Fuzzes smallprint's own code with atheris."""
