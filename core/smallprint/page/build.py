"""Which build runs."""

from smallprint.page import _locators
from smallprint.page._node_reader import compiled_reader


def describe_build() -> str:
    if _locators.__file__.endswith(".py"):
        return "plain Python"
    if compiled_reader() is None:
        return "compiled for another lxml, so partly plain Python; reinstall it for full speed"
    return "compiled"
