"""Hands a result to an exit or a publisher, chosen by name."""

import os
from collections.abc import Callable, Mapping
from typing import Any, cast

from smallprint.base import ConfigError, SmallprintError
from smallprint.document import ReadBack
from smallprint.hooks._discovery import OWN_PACKAGE, Offer
from smallprint.hooks._registry import Component, Registry
from smallprint.hooks._specs import ChunkingExit, Exit, Publisher
from smallprint.result import Chunk, ChunkOptions, Result


class ExitRegistry:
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

    def chunks(self, result: Result, options: ChunkOptions) -> list[Chunk]:
        able = self._offering("split")
        names = {self._registry.shortest_name(o): o for o in able} | {o.full_name: o for o in able}
        chosen = [name for name in result.config.exits if name in names]
        chosen += (offer.name for offer in able if offer.package == OWN_PACKAGE)
        if not chosen:
            raise ConfigError("no installed exit splits a result into chunks")
        with self.exit(chosen[0]).blamed() as exit:
            chunks = list(cast(ChunkingExit, exit).split(result, options))
            if not all(isinstance(chunk, Chunk) for chunk in chunks):
                raise TypeError("its split gave something other than a Chunk")
        return chunks

    def verifiable(self) -> list[str]:
        """The names of the exits that offer a read-back."""
        return list(map(self._registry.shortest_name, self._offering("read_back")))

    def _offering(self, method: str) -> list[Offer]:
        return [o for o in self._registry.offers if o.kind == "exit" and hasattr(o.cls, method)]

    def read_back(self, result: Result, name: str) -> ReadBack:
        component = self.exit(name)
        if (read := getattr(component.instance, "read_back", None)) is None:
            choices = ", ".join(self.verifiable())
            raise ConfigError(f"the exit {name!r} offers no read-back; choose from {choices}")
        output = self.render(result, name)
        with component.blamed():
            if not isinstance(answer := read(result, output), ReadBack):
                raise TypeError(f"its read_back returned {type(answer).__name__}, not a ReadBack")
        return answer

    def publisher(self, name: str, given: Mapping[str, Any]) -> Component[Publisher]:
        self._registry.find("publisher", name)
        given = {k: os.fspath(v) if isinstance(v, os.PathLike) else v for k, v in given.items()}
        options = {name: {**self._options.get(name, {}), **given}}
        self._registry.check_options(options)
        component = self._registry.create("publisher", name, options)
        if check := getattr(component.instance, "check", None):
            with component.blamed():
                check()
        return component

    def publish(
        self, result: Result, name: str, progress: Callable[[str], None], given: Mapping[str, Any]
    ) -> str:
        if result.held:
            raise SmallprintError(f"a held page is not published: {result.review[0].message}")
        with self.publisher(name, given).blamed() as publisher:
            return publisher.publish(result, progress)


def installed_exits(options: Mapping[str, Mapping[str, Any]]) -> ExitRegistry:
    """For a result that was reloaded, and so has no pipeline."""
    return ExitRegistry(Registry(), options)
