"""Calls the components in order, from a snapshot to a result."""

from smallprint.pipeline._pipeline import Pipeline
from smallprint.pipeline._shortcuts import extract, locate
