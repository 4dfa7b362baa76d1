"""Strict conversion of what users write (configuration, decisions) into attrs classes."""

from __future__ import annotations

import difflib
import types
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any, Literal, TypeVar, get_args, get_origin

import attrs
import cattrs
from cattrs.cols import homogenous_tuple_structure_factory, mapping_structure_factory
from cattrs.errors import ForbiddenExtraKeysError
from w3lib.encoding import html_to_unicode

from smallprint._errors import ConfigError

T = TypeVar("T")

_TYPE_NAMES = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "a string",
    list: "a list",
    dict: "a table",
}


def nearest(name: str, valid: Iterable[str]) -> str:
    """The end of a message about an unknown name: the likeliest meant, or else all of them."""
    names = sorted(valid)
    if close := difflib.get_close_matches(name.lower(), names, n=1, cutoff=0.5):
        return f"did you mean {close[0]!r}?"
    return f"choose from {', '.join(names)}" if names else "there are none to choose from"


def decode_text(data: bytes, source: str) -> str:
    """The text of a file that a user wrote: UTF-8, or whatever its byte-order mark says."""
    text = html_to_unicode("text/plain; charset=utf-8", data)[1]
    if "\ufffd" in text and "\ufffd".encode() not in data:
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        raise ConfigError(f"{source}: line {line} is not UTF-8; save the file as UTF-8")
    return text


def structure(data: object, cls: type[T], path: str = "") -> T:
    """Convert parsed TOML or JSON, or raise a `ConfigError` with the path of each wrong key."""
    try:
        return _converter().structure(data, cls)
    except (cattrs.BaseValidationError, TypeError, ValueError) as error:
        raise ConfigError("; ".join(_describe(error, path))) from None


def _expect(value: Any, kind: type, *also: type) -> Any:
    if type(value) not in (kind, *also):
        raise TypeError(f"expected {_TYPE_NAMES[kind]}, not {repr(value)[:60]}")
    return value


def _choice(value: Any, choices: Any) -> Any:
    if not any(value == choice and type(value) is type(choice) for choice in get_args(choices)):
        raise ValueError(
            f"unknown value {value!r}; {nearest(str(value), map(str, get_args(choices)))}"
        )
    return value


@cache
def _converter() -> cattrs.Converter:
    # By default cattrs reads "false" as True and a string as a tuple of characters.
    converter = cattrs.Converter(forbid_extra_keys=True)
    for kind in (bool, int, str):
        converter.register_structure_hook(kind, _expect)
    converter.register_structure_hook(float, lambda value, _: float(_expect(value, float, int)))
    converter.register_structure_hook_func(lambda kind: get_origin(kind) is Literal, _choice)

    def guard(accepts: Any, factory: Any, *kinds: type) -> None:
        def make(kind: Any) -> Any:
            hook = factory(kind, converter)
            return lambda value, _: hook(_expect(value, *kinds), kind)

        converter.register_structure_hook_factory(accepts, make)

    guard(_is_list, homogenous_tuple_structure_factory, list, tuple)
    guard(_is_table, mapping_structure_factory, dict, types.MappingProxyType)
    guard(attrs.has, lambda kind, _: converter.gen_structure_attrs_fromdict(kind), dict)
    return converter


def _is_list(kind: Any) -> bool:
    return get_origin(kind) is tuple and get_args(kind)[1:] == (...,)


def _is_table(kind: Any) -> bool:
    return get_origin(kind) in (dict, Mapping)


def _describe(error: BaseException, path: str) -> Iterator[str]:
    def join(key: object) -> str:
        return f"{path}[{key}]" if isinstance(key, int) else f"{path}.{key}".lstrip(".")

    if isinstance(error, cattrs.BaseValidationError):
        for inner in error.exceptions:
            note = getattr(inner, "__notes__", [None])[-1]
            key = vars(note).get("name", vars(note).get("index")) if note else None
            yield from _describe(inner, path if key is None else join(key))
    elif isinstance(error, ForbiddenExtraKeysError):
        valid = attrs.fields_dict(error.cl)
        for key in sorted(error.extra_fields):
            yield f"{join(key)}: unknown key; {nearest(key, valid)}"
    else:
        problem = "missing" if isinstance(error, KeyError) else str(next(iter(error.args), error))
        yield f"{path}: {problem}" if path else problem
