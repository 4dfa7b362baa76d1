"""Which build runs."""

from smallprint.page import _locators
from smallprint.page._walk import compiled_walk


def describe_build() -> str:
    if _locators.__file__.endswith(".py"):
        return "plain Python"
    if compiled_walk() is None:
        return "compiled for another lxml, so partly plain Python; reinstall it for full speed"
    return "compiled"
