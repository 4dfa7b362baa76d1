"""Runs a component that is not installed, and watches it while it runs."""

from __future__ import annotations

import io
import socket
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, redirect_stdout
from types import ModuleType
from typing import Any, NoReturn, TypeVar
from unittest import mock

import attrs

from smallprint.base import hookimpl
from smallprint.config import Config, unstructure
from smallprint.hooks import FAILURES, KINDS, describe_failure
from smallprint.page import Page
from smallprint.pipeline import Pipeline
from smallprint.result import Result
from smallprint.sources import Snapshot
from smallprint.testing._samples import SAMPLES

T = TypeVar("T")
Sample = Snapshot | bytes | str


class ContractError(AssertionError):
    """A component breaks its contract. The message says how, and on which page."""


def parse(html: Sample, url: str | None = None, *, parser: str = "lxml") -> Page:
    """The page as a component would be given it."""
    return Pipeline(Config(parser=parser)).parse(_snapshot(html, url))


def run(html: Sample, *components: object, url: str | None = None, profile: str = "auto") -> Result:
    """Extract a page with these components put before the profile's own."""
    return pipeline_with(components, Config.load(profile)).run(_snapshot(html, url))


def pipeline_with(components: Iterable[object], config: Config) -> Pipeline:
    """Each component is rebuilt from its options, as a configuration file would have it built."""
    plugins, options = [], dict(config.options)
    chains: dict[str, list[str]] = {}
    for index, component in enumerate(components):
        require_frozen(component)
        cls, plugin = type(component), ModuleType(f"{type(component).__module__}#{index + 1}")
        name = f"{plugin.__name__}:{cls.__name__}"
        kinds = [kind for kind in KINDS.values() if kind.chain and hasattr(cls, kind.method)]
        if not kinds:
            raise ContractError(
                f"{cls.__name__} has no read, select, decide, find_ties or resolve method"
            )
        for kind in kinds:
            setattr(plugin, kind.hook, _offering(cls))
            chains.setdefault(str(kind.chain), []).append(name)
        options[name] = options_of(component)
        plugins.append(plugin)
    lists = {key: [*names, *getattr(config, key)] for key, names in chains.items()}
    return Pipeline(config.override(options=options, **lists), plugins=plugins)


def options_of(component: Any) -> dict[str, Any]:
    fields = attrs.fields(type(component))
    return {f.name: unstructure(getattr(component, f.name)) for f in fields if f.init}


def require_frozen(component: object) -> None:
    if isinstance(component, type):
        raise ContractError(f"pass an instance, {component.__name__}(), and not the class")
    if attrs.has(type(component)):
        try:
            component._probe = None  # type: ignore[attr-defined]
        except attrs.exceptions.FrozenInstanceError:
            return
        except AttributeError:
            pass
    raise ContractError(f"{type(component).__name__} must be a class under @attrs.frozen")


def name_pages(pages: Iterable[Sample]) -> dict[str, Snapshot]:
    own = [pages] if isinstance(pages, Snapshot | bytes | str) else pages
    named = {f"the sample {name!r}": snapshot for name, snapshot in SAMPLES.items()}
    return named | {f"your page {n}": _snapshot(page, None) for n, page in enumerate(own, 1)}


def repeat(component: object, inputs: Mapping[str, T], use: Callable[[T], object]) -> None:
    """Use the component on each input twice, in opposite orders, so that any memory shows."""
    answers: dict[str, object] = {}
    for name in (*inputs, *reversed(list(inputs))):
        with blamed(component, name), _offline_and_silent():
            answer = use(inputs[name])
            if answers.setdefault(name, answer) != answer:
                raise ContractError("a second run gave another answer")


@contextmanager
def blamed(component: object, where: str) -> Iterator[None]:
    try:
        yield
    except FAILURES as error:
        fault = str(error) if isinstance(error, ContractError) else describe_failure(error)
        raise ContractError(f"{type(component).__name__}, on {where}: {fault}") from error


@contextmanager
def _offline_and_silent() -> Iterator[None]:
    attempts: list[object] = []

    def refuse(*arguments: object, **_: object) -> NoReturn:
        attempts.append(arguments)
        raise OSError("extraction never touches the network")

    with ExitStack() as stack:
        stack.enter_context(mock.patch.object(socket, "getaddrinfo", refuse))
        for method in ("connect", "connect_ex", "sendto"):
            stack.enter_context(mock.patch.object(socket.socket, method, refuse))
        printed = stack.enter_context(redirect_stdout(io.StringIO()))
        yield
    if attempts:
        raise ContractError("it tried to use the network")
    if printed.getvalue():
        raise ContractError("it printed to standard output, which is for results")


def _offering(cls: type) -> Callable[[], dict[str, type]]:
    return hookimpl(lambda: {cls.__name__: cls})


def _snapshot(html: Sample, url: str | None) -> Snapshot:
    if isinstance(html, Snapshot):
        return attrs.evolve(html, url=url) if url else html
    return Snapshot.from_bytes(html, url)
