"""Traces a quote to its place in the page."""

from smallprint.locating._model import Location, Match, Qualifier
