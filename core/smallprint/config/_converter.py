"""The strict cattrs converter, and its errors in a user's words."""

import enum
import types
from collections import abc
from collections.abc import Callable, Collection, Iterator
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import attrs
import cattrs
from cattrs.cols import homogenous_tuple_structure_factory, mapping_structure_factory
from cattrs.errors import ForbiddenExtraKeysError
from cattrs.strategies import configure_union_passthrough

from smallprint.base import ConfigError
from smallprint.config._typed_text import key_path, nearest, unknown_key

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
def strict_converter() -> cattrs.Converter:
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


def describe(error: BaseException, path: str, top: Collection[str]) -> Iterator[str]:
    if isinstance(error, cattrs.BaseValidationError):
        for inner in error.exceptions:
            note = getattr(getattr(inner, "__notes__", [None])[-1], "__dict__", {})
            key = note.get("name", note.get("index"))
            yield from describe(inner, path if key is None else key_path(path, key), top)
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
