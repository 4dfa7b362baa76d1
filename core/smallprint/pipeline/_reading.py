"""Asks the markup readers, and checks their answers before anything rests on them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from smallprint.hooks import OWN_PACKAGE, Component, MarkupReader
from smallprint.markup import (
    Answer,
    Deferred,
    Element,
    Extent,
    Markup,
    Move,
    Note,
    Question,
    Replace,
)
from smallprint.page import Node, Page

_field_types: Callable[[type], dict[str, Any]] = cache(get_type_hints)


def read_markup(page: Page, readers: Sequence[Component[MarkupReader]]) -> Page:
    """The page with the readers' answers. Each reader is given the page without them."""
    answers: list[tuple[str, Answer | Deferred | Question]] = []
    for component in readers:
        with component.blamed() as reader:
            found = list(reader.read(page))
            # The built-in readers pass these checks in our tests, which spares every page the cost.
            if component.offer.package != OWN_PACKAGE:
                found = [_checked(component, page, answer) for answer in found]
        answers += [(component.offer.name, answer) for answer in found]
    return page.with_markup(Markup(answers, page.nodes.starts, page.nodes.ends))


def _checked(component: Component[MarkupReader], page: Page, answer: Any) -> Any:
    if isinstance(answer, Question):
        kind = get_args(_field_types(type(answer))["read"])[1]
        return type(answer)(partial(_ask, component, page, answer.read, kind))
    if not isinstance(answer, Deferred):
        return _checked_answer(page, answer)
    targets: list[Any] = list(answer.targets)
    if not all(_fits(page, Node(page, at) if type(at) is int else at, Extent) for at in targets):
        raise ValueError("its Deferred has a target that is not in this page")
    return Deferred(targets, partial(_read_later, component, page, answer.read))


def _read_later(
    component: Component[MarkupReader], page: Page, read: Callable[[Any], Iterable[Any]], at: Any
) -> list[Answer]:
    with component.blamed():
        return [_checked_answer(page, answer) for answer in read(at)]


def _ask(
    component: Component[MarkupReader], page: Page, read: Callable[..., Any], kind: Any, *about: Any
) -> Any:
    with component.blamed():
        if not _fits(page, reply := read(*about), kind):
            raise ValueError(f"its reply {reply!r:.80} is not valid here")
        return reply


def _checked_answer(page: Page, answer: Any) -> Answer:
    if not isinstance(answer, Answer):
        raise TypeError(f"it gave {type(answer).__name__}, not an answer of smallprint.markup")
    for name, kind in _field_types(type(answer)).items():
        if not _fits(page, getattr(answer, name), kind) or not _is_in_range(page, answer, name):
            raise ValueError(f"its {type(answer).__name__} has a {name} that is not valid here")
    return answer


def _is_in_range(page: Page, answer: Answer, name: str) -> bool:
    """Whether a field that is a number has one that can be used."""
    match answer, name:
        case Move(level=int(level)), "level":
            return 1 <= level <= 6
        case Replace(beside=int(atom)), "beside":
            return 0 <= atom < len(page.atoms.texts)
        case Note(target=target, body=body), "body":
            return target.start <= body <= target.end
    return True


def _fits(page: Page, value: Any, kind: Any) -> bool:
    """Whether a value has the type that its field declares, and points only into this page."""
    origin, arguments = get_origin(kind), get_args(kind)
    if kind is Element or (kind is Extent and isinstance(value, Node)):
        is_ours = isinstance(value, Node) and value.page.nodes is page.nodes
        return is_ours and type(value.index) is int and 0 <= value.index < len(page.nodes.tags)
    if kind is Extent:
        start, end = getattr(value, "start", None), getattr(value, "end", None)
        return (
            type(start) is int and type(end) is int and 0 <= start <= end <= len(page.atoms.texts)
        )
    if origin in (Union, UnionType):
        return any(_fits(page, value, member) for member in arguments)
    if origin is Literal:
        return value in arguments
    if origin is not None:
        return isinstance(value, list | tuple) and all(_fits(page, x, arguments[0]) for x in value)
    if not isinstance(value, kind):
        return False
    fields = _field_types(kind) if isinstance(value, tuple) else {}
    return all(_fits(page, getattr(value, name), inner) for name, inner in fields.items())
