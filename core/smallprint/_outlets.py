"""Hands a result to an exit or a publisher, chosen by name."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from smallprint._errors import SmallprintError
from smallprint._hookspecs import Exit, Publisher
from smallprint._registry import Component, Registry

if TYPE_CHECKING:
    from smallprint._result import Result


class Outlets:
    def __init__(self, registry: Registry, options: Mapping[str, Mapping[str, Any]]) -> None:
        self._registry, self._options = registry, options
        self._exits: dict[str, Component[Exit]] = {}

    def exit(self, name: str) -> Component[Exit]:
        if name not in self._exits:
            self._exits[name] = self._registry.create("exit", name, self._options)
        return self._exits[name]

    def render(self, result: Result, name: str) -> str:
        with self.exit(name).blamed() as exit:
            output = exit.render(result)
            if not isinstance(output, str):
                raise TypeError(f"it returned {type(output).__name__}, not str")
        return output

    def publish(
        self, result: Result, name: str, progress: Callable[[str], None], given: Mapping[str, Any]
    ) -> str:
        self._registry.find("publisher", name)
        given = {k: os.fspath(v) if isinstance(v, os.PathLike) else v for k, v in given.items()}
        options = {name: {**self._options.get(name, {}), **given}}
        self._registry.check_options(options)
        component: Component[Publisher] = self._registry.create("publisher", name, options)
        if result.held:
            raise SmallprintError(f"a held page is not published: {result.review[0].message}")
        with component.blamed() as publisher:
            return publisher.publish(result, progress)
