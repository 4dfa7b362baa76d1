"""Lists the documented interface. `python -m tools.interface` prints it, to keep with a release."""

from __future__ import annotations

import contextlib
import importlib
import inspect
import io
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import attrs

import smallprint
from smallprint.cli import main

MODULES = (
    "smallprint",
    "smallprint.document",
    "smallprint.text",
    "smallprint.testing",
    "smallprint.batch",
)
_ROOT = Path(__file__).parents[1]
_SAMPLE = _ROOT / "examples/article.html"
_JSON_EXITS = ("json", "chunks", "audit", "links")


def interface(shown: set[str] | None = None) -> list[str]:
    """One line for each name, argument, flag, option and JSON key.

    With `shown`, Python names are listed only if they are among those words.
    """
    return sorted({*_names(shown), *_flags([]), *_components(), *_exit_keys()})


def _names(shown: set[str] | None) -> Iterator[str]:
    for module in map(importlib.import_module, MODULES):
        for name in _public(module.__all__, shown):
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            yield from _with_arguments(path, value, shown)
            if not inspect.isclass(value):
                continue
            yield from (f"{path} is a {base.__name__}" for base in _error_bases(value))
            own = (base for base in value.__mro__ if base.__module__.startswith("smallprint"))
            fields = attrs.fields_dict(value) if attrs.has(value) else {}
            for member in _public({*fields, *(key for base in own for key in vars(base))}, shown):
                yield from _with_arguments(f"{path}.{member}", getattr(value, member, None), shown)


def _public(names: Iterable[str], shown: set[str] | None) -> list[str]:
    return [name for name in names if (name[0] != "_" if shown is None else name in shown)]


def _error_bases(cls: type) -> list[type]:
    return [base for base in cls.__mro__[1:] if issubclass(base, BaseException)]


def _with_arguments(path: str, value: Any, shown: set[str] | None) -> Iterator[str]:
    yield path
    if not (callable(value) and getattr(value, "__module__", "").startswith("smallprint")):
        return
    # The docs may name a class whose instances only smallprint makes, and never call it.
    if shown is not None and f"{path.rpartition('.')[2]}(" not in shown:
        return
    with contextlib.suppress(ValueError):
        arguments = inspect.signature(value).parameters
        yield from (f"{path} takes {name}" for name in _public(arguments, shown))


def documented_words() -> set[str]:
    """The words in the code of the user docs. One that is called is also listed as `word(`."""
    pages = [_ROOT / "README.md", *(_ROOT / "docs").glob("*.md")]
    text = "".join(page.read_text("utf-8") for page in pages if page.name != "development.md")
    code = " ".join(span for _, span in re.findall(r"(?s)(`+)(.+?)\1", text))
    return {*re.findall(r"\b[a-zA-Z]\w*", code), *re.findall(r"\w+\(", code)}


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


def _exit_keys() -> Iterator[str]:
    result = smallprint.extract(_SAMPLE.read_bytes(), "https://deskdrawer.example/")
    for name in _JSON_EXITS:
        value = json.JSONDecoder().raw_decode(result.render(name))[0]
        yield from json_keys(f"{name} exit: ", value)
    quote = "The free plan has no archive"
    yield from json_keys("locate: ", json.loads(json.dumps(result.locate(quote).to_dict())))


def json_keys(path: str, value: object) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from json_keys(f"{path}.{key}", item)
    elif isinstance(value, list):
        for item in value:
            yield from json_keys(f"{path}[]", item)


if __name__ == "__main__":
    print("\n".join(interface(documented_words())))
