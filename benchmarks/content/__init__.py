"""Trains the model that finds the main content."""
