"""Strict conversion of what users write (configuration, decisions) into attrs classes."""

from __future__ import annotations

import difflib
import enum
import types
from collections import abc
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin

import attrs
import cattrs
from cattrs.cols import homogenous_tuple_structure_factory, mapping_structure_factory
from cattrs.errors import ForbiddenExtraKeysError
from cattrs.strategies import configure_union_passthrough
from w3lib.encoding import html_to_unicode

from smallprint.base import ConfigError

T = TypeVar("T")

QUOTATION_MARKS = "'\"‘’“”"
_TYPE_NAMES = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "a string",
    list: "a list",
    dict: "a table",
}
_CONTAINERS: dict[Any, type] = {
    tuple: tuple,
    abc.Sequence: tuple,
    list: list,
    set: set,
    frozenset: frozenset,
}
_LONGEST_VALUE = 60


def closest(name: str, valid: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The valid name that was likeliest meant, whatever the case and any quotation marks."""
    folded = {option.casefold(): option for option in sorted(valid)}
    typed = name.strip(QUOTATION_MARKS + " ").casefold()
    close = difflib.get_close_matches(typed, folded, n=1, cutoff=cutoff) or [
        option for option in folded if len(typed) > 2 and typed in option
    ]
    return folded[close[0]] if close else None


def nearest(name: str, valid: Iterable[str]) -> str:
    """The end of a message about an unknown name: the likeliest meant, or else all of them."""
    names = sorted(valid)
    if (meant := closest(name, names)) is None:
        return f"choose from {', '.join(names)}" if names else "there are none to choose from"
    if name.strip() != name.strip().strip(QUOTATION_MARKS):
        return f"the quotation marks were read as part of it; did you mean {meant!r}?"
    return f"did you mean {meant!r}?"


def unknown_key(path: str, key: str, valid: Collection[str], top: Collection[str] = ()) -> str:
    """The message for a key that its table does not have. `top` holds the file's own keys."""
    # In TOML, a line added at the end of a file falls into the last table.
    misplaced = path and key in top
    hint = "it belongs at the top of the file, above any table" if misplaced else None
    return f"{_join(path, key)}: unknown key; {hint or nearest(key, valid)}"


def decode_text(data: bytes, source: str) -> str:
    """The text of a file that a user wrote: UTF-8, or whatever its byte-order mark says."""
    text = html_to_unicode("text/plain; charset=utf-8", data)[1]
    for sign in "\0" if "\ufffd".encode() in data else "\0\ufffd":
        if sign in text:
            line = text.count("\n", 0, text.index(sign)) + 1
            raise ConfigError(f"{source}: line {line} is not UTF-8; save the file as UTF-8")
    return text


def structure(data: object, cls: type[T], path: str = "", top: Collection[str] = ()) -> T:
    """Convert parsed TOML or JSON, or raise a `ConfigError` with the path of each wrong key."""
    try:
        return _converter().structure(data, cls)
    except (cattrs.BaseValidationError, TypeError, ValueError) as error:
        raise ConfigError("; ".join(_describe(error, path, top))) from None


def unstructure(value: object) -> Any:
    """The plain data that `structure` would make this value from."""
    return _converter().unstructure(value)


def _expect(value: Any, kind: type, *also: type) -> Any:
    if type(value) in (kind, *also):
        return value
    shown = _TYPE_NAMES[type(value)] if type(value) in (list, dict) else repr(value)
    shown = str(value).lower() if isinstance(value, bool) else shown[:_LONGEST_VALUE]
    remedy = ""
    if kind is list:
        table = isinstance(value, dict)
        remedy = "; write its header in [[double brackets]]" if table else "; put it in [brackets]"
    elif kind in (bool, int, float) and isinstance(value, str):
        remedy = "; write it without quotation marks"
    raise TypeError(f"expected {_TYPE_NAMES[kind]}, not {shown}{remedy}")


def _choose(value: Any, choices: Collection[Any]) -> Any:
    if not any(value == choice and type(value) is type(choice) for choice in choices):
        raise ValueError(f"unknown value {value!r}; {nearest(str(value), map(str, choices))}")
    return value


@cache
def _converter() -> cattrs.Converter:
    # By default cattrs reads "false" as True and a string as a tuple of characters.
    converter = cattrs.Converter(forbid_extra_keys=True)
    configure_union_passthrough(bool | int | float | str | None, converter)
    converter.register_structure_hook_func(_is_literal, lambda v, kind: _choose(v, get_args(kind)))
    converter.register_structure_hook(
        enum.Enum, lambda value, kind: kind(_choose(value, [member.value for member in kind]))
    )
    for kind in (bool, int, str):
        converter.register_structure_hook(kind, _expect)
    converter.register_structure_hook(float, lambda value, _: float(_expect(value, float, int)))
    converter.register_structure_hook(
        Path, lambda value, _: Path(_expect(value, str, type(Path())))
    )

    def list_hook(kind: Any) -> Callable[[Any, Any], Any]:
        as_tuple: Any = types.GenericAlias(tuple, (get_args(kind)[0], ...))
        hook = homogenous_tuple_structure_factory(as_tuple, converter)
        container = _CONTAINERS[get_origin(kind)]
        return lambda value, _: container(hook(_expect(value, list, tuple, container), as_tuple))

    def table_hook(kind: Any) -> Callable[[Any, Any], Any]:
        hook: Any = mapping_structure_factory(kind, converter)
        return lambda value, _: hook(_expect(value, dict, types.MappingProxyType), kind)

    def class_hook(kind: Any) -> Callable[[Any, Any], Any]:
        hook = converter.gen_structure_attrs_fromdict(kind)
        return lambda value, _: value if type(value) is kind else hook(_expect(value, dict), kind)

    converter.register_structure_hook_factory(_is_list, list_hook)
    converter.register_structure_hook_factory(_is_table, table_hook)
    converter.register_structure_hook_factory(attrs.has, class_hook)
    return converter


def _is_literal(kind: Any) -> bool:
    return get_origin(kind) is Literal


def _is_list(kind: Any) -> bool:
    rest = (...,) if get_origin(kind) is tuple else ()
    return get_origin(kind) in _CONTAINERS and get_args(kind)[1:] == rest


def _is_table(kind: Any) -> bool:
    return get_origin(kind) in (dict, abc.Mapping)


def _join(path: str, key: object) -> str:
    return f"{path}[{key}]" if isinstance(key, int) else f"{path}.{key}".removeprefix(".")


def _describe(error: BaseException, path: str, top: Collection[str]) -> Iterator[str]:
    if isinstance(error, cattrs.BaseValidationError):
        for inner in error.exceptions:
            note = getattr(getattr(inner, "__notes__", [None])[-1], "__dict__", {})
            key = note.get("name", note.get("index"))
            yield from _describe(inner, path if key is None else _join(path, key), top)
    elif isinstance(error, ForbiddenExtraKeysError):
        valid = [field.name for field in attrs.fields(error.cl) if field.init]
        yield from (unknown_key(path, key, valid, top) for key in sorted(error.extra_fields))
    elif isinstance(error, KeyError):
        yield f"{path}: missing"
    elif isinstance(error, TypeError | ValueError | ConfigError):
        # attrs' validators pass the field and the value as further arguments.
        problem = str(next(iter(error.args), error))
        yield f"{path}: {problem}" if path else problem
    else:
        raise error
