"""Lists the public interface. `python -m tools.interface` prints it, to be kept with a release."""

from __future__ import annotations

import contextlib
import importlib
import inspect
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import attrs

import smallprint
from smallprint.cli import main

MODULES = ("smallprint", "smallprint.document", "smallprint.testing", "smallprint.batch")
_SAMPLE = Path(__file__).parents[1] / "examples/article.html"
_JSON_EXITS = ("json", "chunks", "audit", "links")


def interface() -> list[str]:
    """One line for each name, argument, flag, option and JSON key that a program may rely on."""
    return sorted({*_names(), *_flags([]), *_components(), *_json_keys()})


def _names() -> Iterator[str]:
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            yield from _with_arguments(path, value)
            if not inspect.isclass(value):
                continue
            yield from (f"{path} is a {base.__name__}" for base in _public_bases(value))
            if attrs.has(value):
                yield from (f"{path}.{f.name}" for f in attrs.fields(value) if f.name[0] != "_")
            own = (base for base in value.__mro__ if base.__module__.startswith("smallprint"))
            for member in {member for base in own for member in vars(base) if member[0] != "_"}:
                yield from _with_arguments(f"{path}.{member}", getattr(value, member))


def _public_bases(cls: type) -> list[type]:
    return [base for base in cls.__mro__[1:] if issubclass(base, BaseException)]


def _with_arguments(path: str, value: Any) -> Iterator[str]:
    yield path
    if not (callable(value) and getattr(value, "__module__", "").startswith("smallprint")):
        return
    with contextlib.suppress(ValueError):
        for position, argument in enumerate(inspect.signature(value).parameters.values()):
            yield f"{path} takes {argument.name}"
            if argument.kind is argument.POSITIONAL_OR_KEYWORD:
                yield f"{path} takes {argument.name} at {position}"
            if argument.default is not argument.empty:
                yield f"{path} has a default for {argument.name}"
            elif argument.kind not in (argument.VAR_KEYWORD, argument.VAR_POSITIONAL):
                yield f"{path} requires {argument.name}"


def _printed(*words: str) -> str:
    with contextlib.redirect_stdout(io.StringIO()) as output, contextlib.suppress(SystemExit):
        main(words)
    return output.getvalue()


def _flags(command: list[str]) -> Iterator[str]:
    text = _printed(*command, "--help")
    for flag in re.findall(r"(?<=[ \[])--?[a-z][-a-z]*", text.partition("\n\n")[0]):
        yield " ".join(("$ smallprint", *command, flag))
    if command in ([], ["publish"]):
        listing = r"(?m)^    ([a-z][-a-z]+)  " if command else r"(?m)^  ([a-z][-a-z]+)  "
        for name in re.findall(listing, text):
            yield from _flags([*command, name])


def _components() -> Iterator[str]:
    for component in json.loads(_printed("plugins", "--json"))["components"]:
        if component["package"] == "smallprint":
            yield (name := f"{component['kind']} {component['name']}")
            yield from (f"{name} has {option['name']}" for option in component["options"])


def _json_keys() -> Iterator[str]:
    result = smallprint.extract(_SAMPLE.read_bytes(), "https://deskdrawer.example/")
    for name in _JSON_EXITS:
        value = json.JSONDecoder().raw_decode(result.render(name))[0]
        yield from _keys(f"{name} exit: ", value)
    quote = "The free plan has no archive"
    yield from _keys("locate: ", json.loads(json.dumps(result.locate(quote).to_dict())))


def _keys(path: str, value: object) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from _keys(f"{path}.{key}", item)
    elif isinstance(value, list):
        for item in value:
            yield from _keys(f"{path}[]", item)


if __name__ == "__main__":
    print("\n".join(interface()))
