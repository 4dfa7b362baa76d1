"""Contract checks and helpers for plugin authors. They need no test framework.

Each check runs a component on `SAMPLES` and on any pages of yours, and raises `ContractError`.
"""

from __future__ import annotations

import io
import re
import socket
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from types import ModuleType
from typing import Any, NoReturn, TypeVar
from unittest import mock

import attrs

from smallprint.base import ConfigError, LimitError, Limits, SmallprintError, hookimpl, web_address
from smallprint.config import Config, structure, unstructure
from smallprint.document import CodeBlock, Text, own_inlines, reading, walk
from smallprint.hooks import (
    FAILURES,
    KINDS,
    Discovery,
    ExclusionPolicy,
    Exit,
    LinkResolver,
    MarkupReader,
    Parser,
    Publisher,
    ScopeSelector,
    TieFinder,
    describe_failure,
)
from smallprint.page import Page
from smallprint.pipeline import Pipeline
from smallprint.result import Result
from smallprint.sources import Snapshot
from smallprint.testing._samples import SAMPLES

__all__ = [
    "SAMPLES",
    "ContractError",
    "check_exclusion_policy",
    "check_exit",
    "check_link_resolver",
    "check_markup_reader",
    "check_parser",
    "check_plugin",
    "check_publisher",
    "check_scope_selector",
    "check_tie_finder",
    "parse",
    "run",
]

T = TypeVar("T")
Sample = Snapshot | bytes | str

_CODE = re.compile(r"[\w.:-]+")
# Runs of letters that no format needs to escape. Wrapping may break Chinese anywhere.
_WORD = re.compile(r"[a-z]{4,}|[\u4e00-\u9fff]")
_LOCATORS_CHECKED = 200
# Fixed scopes, so that retraining the default selector changes no plugin's checks.
_SCOPE = "(//article | //main[not(//article)] | /html[1][not(//article | //main)])[1]"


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
        _require_frozen(component)
        cls, plugin = type(component), ModuleType(f"{type(component).__module__}#{index + 1}")
        name = f"{plugin.__name__}:{cls.__name__}"
        kinds = [kind for kind in KINDS.values() if kind.chain and hasattr(cls, kind.method)]
        methods = "read, select, decide, find_ties or resolve"
        _require(kinds, f"{cls.__name__} has no {methods} method")
        for kind in kinds:
            setattr(plugin, kind.hook, _offering(cls))
            chains.setdefault(str(kind.chain), []).append(name)
        options[name] = _options_of(component)
        plugins.append(plugin)
    lists = {key: [*names, *getattr(config, key)] for key, names in chains.items()}
    return Pipeline(config.override(options=options, **lists), plugins=plugins)


def check_markup_reader(reader: MarkupReader, pages: Iterable[Sample] = ()) -> None:
    """It gives valid answers about the page, deferred ones included, the same each time."""
    config = Config(scope="/*[1]", markup_readers=())
    _check_in_pipeline(reader, "read", pages, config, _check_codes)


def check_scope_selector(selector: ScopeSelector, pages: Iterable[Sample] = ()) -> None:
    """It returns a `Scope` within its root, a `Hold` or `None`, the same each time."""
    _check_in_pipeline(selector, "select", pages, Config(), _check_codes)


def check_exclusion_policy(policy: ExclusionPolicy, pages: Iterable[Sample] = ()) -> None:
    """It gives decisions within the page, with codes for reasons, the same each time."""
    _check_in_pipeline(policy, "decide", pages, Config(scope=_SCOPE), _check_codes)


def check_tie_finder(finder: TieFinder, pages: Iterable[Sample] = ()) -> None:
    """It gives ties within the page's text, no caveat as its own claim, the same each time."""
    config = Config.load().override(scope=_SCOPE, tie_finders=[])
    _check_in_pipeline(finder, "find_ties", pages, config, _check_caveats)


def check_link_resolver(resolver: LinkResolver, pages: Iterable[Sample] = ()) -> None:
    """It copes with any `href`, and gives a URL only for a candidate, a plain web address."""
    _check_in_pipeline(resolver, "resolve", pages, Config(scope=_SCOPE), _check_resolutions)


def check_exit(exit: Exit, pages: Iterable[Sample] = (), *, report: bool = False) -> None:
    """It renders any result, held or reloaded, and shows every word of content and notices.

    Pass `report=True` for an exit that is not meant to show the content.
    """
    _check_form(exit, "render")

    def render(result: Result) -> str:
        stored = result.to_json()
        output = exit.render(result)
        _require(isinstance(output, str), f"it returned {type(output).__name__}, not str")
        output.encode("utf-8")
        _require(result.to_json() == stored, "it changed the result")
        if not (report or result.held):
            shown = output.lower()
            lost = [word for word in _words(result) if word not in shown]
            _require(not lost, f"it lost {', '.join(lost[:8])}; see reading() and simplify()")
        try:
            again = exit.render(Result.from_json(stored))
        except SmallprintError:
            return output  # It needs `result.evidence`, and says so.
        _require(again == output, "a reloaded result renders differently")
        return output

    _repeat(exit, _results(pages), render)


def check_parser(parser: Parser, pages: Iterable[Sample] = ()) -> None:
    """It loses no word that lxml reads, its locators lead back, and it honours the limits."""
    _check_form(parser, "parse")
    reference = Pipeline(Config())

    def read(snapshot: Snapshot) -> object:
        page = parser.parse(snapshot.decode()[1], snapshot.url, Limits())
        _require(isinstance(page, Page), f"it returned {type(page).__name__}, not a Page")
        _require(page.url == snapshot.url, "the page does not carry the URL that it was given")
        text = "".join(page.atoms.texts).lower()
        expected = _WORD.findall(reference.parse(snapshot).root.text.lower())
        lost = [word for word in expected if word not in text]
        _require(not lost or bool(page.fault), f"it lost {', '.join(lost[:8])} and gave no fault")
        for node in list(page.root.descendants())[:_LOCATORS_CHECKED]:
            _require(page.xpath(node.xpath) == [node], f"{node.xpath} does not lead to its node")
        return page.nodes, page.atoms

    _repeat(parser, _name_pages(pages), read)
    with _blamed(parser, "a page past the limits"):
        try:
            parser.parse(SAMPLES["article"].decode()[1], None, Limits(nodes=5))
        except LimitError:
            return
        raise ContractError("it raised no LimitError; pass the limits on to Page")


def check_publisher(publisher: Publisher, pages: Iterable[Sample] = ()) -> None:
    """It publishes a result unchanged, reports in strings and returns where it went.

    This really publishes, so point the publisher at a scratch folder or a fake server.
    """
    _check_form(publisher, "publish")
    for name, result in _results(pages).items():
        stored, steps = result.to_json(), list[object]()
        with _blamed(publisher, name):
            try:
                place = publisher.publish(result, steps.append)
            except SmallprintError:
                if result.held:
                    continue
                raise
            _require(isinstance(place, str) and bool(place), "it did not say where the page went")
            _require(all(isinstance(step, str) for step in steps), "progress takes only strings")
            _require(result.to_json() == stored, "it changed the result")


def check_plugin(
    plugin: object,
    pages: Iterable[Sample] = (),
    *,
    options: Mapping[str, Mapping[str, Any]] | None = None,
    reports: Collection[str] = (),
) -> None:
    """The module's hooks are sound, and each component that they offer passes its check.

    `options` holds a table for each name, as `[options]` does, and `reports` names the exits that
    are not meant to show the content. A publisher is run only if `options` names it.
    """
    discovery, tables = Discovery(), options or {}
    discovery.add(plugin)
    _require(not discovery.problems, "; ".join(discovery.problems))
    own = [pages] if isinstance(pages, Snapshot | bytes | str) else list(pages)
    for offer in discovery.offers:
        if offer.kind == "publisher" and offer.name not in tables:
            continue
        table = {k: v for k, v in tables.get(offer.name, {}).items() if k in offer.options}
        try:
            component: Any = structure(table, offer.cls, f"options.{offer.name}")
        except ConfigError as error:
            raise ContractError(f"{offer}: {error}") from None
        if offer.kind == "exit":
            check_exit(component, own, report=offer.name in reports)
        else:
            _CHECKS[offer.kind](component, own)


_CHECKS: dict[str, Callable[[Any, Iterable[Sample]], None]] = {
    "parser": check_parser,
    "markup reader": check_markup_reader,
    "scope selector": check_scope_selector,
    "exclusion policy": check_exclusion_policy,
    "tie finder": check_tie_finder,
    "link resolver": check_link_resolver,
    "publisher": check_publisher,
}


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise ContractError(fault)


def _check_form(component: object, method: str) -> None:
    _require_frozen(component)
    with _blamed(component, "being built from its options"):
        _require(callable(getattr(component, method, None)), f"it has no {method} method")
        options = _options_of(component)
        rebuilt = structure(options, type(component))
        _require(_options_of(rebuilt) == options, "it came out with other options")


def _check_in_pipeline(
    component: object,
    method: str,
    pages: Iterable[Sample],
    config: Config,
    examine: Callable[[Result], None],
) -> None:
    _check_form(component, method)
    pipeline = pipeline_with([component], config)

    def extract(snapshot: Snapshot) -> Result:
        result = pipeline.run(snapshot)
        examine(result)
        return result

    _repeat(component, _name_pages(pages), extract)


def _check_codes(result: Result) -> None:
    reasons = [piece.reason for piece in result.evidence.pieces]
    for code in (*reasons, *(item.code for item in result.review)):
        _require(_CODE.fullmatch(code), f"{code!r} is not a code, such as 'share-buttons'")
    for item in result.review:
        _require(item.message.strip(), f"the review item {item.code!r} has no message")


def _check_caveats(result: Result) -> None:
    for caveat in result.caveats:
        for claim in caveat.claims:
            is_same = (claim.text, claim.xpath) == (caveat.text, caveat.xpath)
            _require(not is_same, f"it tied {caveat.text!r} to itself")
            stated = claim.tie == "wording" or bool(caveat.mark)
            _require(stated, f"it tied {caveat.text!r} by mark, but named no mark")


def _check_resolutions(result: Result) -> None:
    for link in result.links:
        if link.resolution is None:
            continue
        if link.resolution.status == "candidate":
            fault = f"the candidate {link.url!r} is not an http(s) address without credentials"
            _require(web_address(link.url or "") is not None, fault)
        else:
            _require(link.url is None, f"{link.href!r} has a URL but is not a 'candidate'")


def _results(pages: Iterable[Sample]) -> dict[str, Result]:
    pipeline = Pipeline(Config.load().override(scope=_SCOPE))
    return {name: pipeline.run(snapshot) for name, snapshot in _name_pages(pages).items()}


def _words(result: Result) -> list[str]:
    parts = reading(result)
    notes = (block for note in parts.footnotes for block in note.blocks)
    texts = []
    for block in walk((*parts.blocks, *notes, *parts.notices)):
        texts += [block.text] if isinstance(block, CodeBlock) else []
        texts += [inline.text for inline in own_inlines(block) if isinstance(inline, Text)]
    return list(dict.fromkeys(_WORD.findall(" ".join(texts).lower())))


def _options_of(component: Any) -> dict[str, Any]:
    fields = attrs.fields(type(component))
    return {f.name: unstructure(getattr(component, f.name)) for f in fields if f.init}


def _require_frozen(component: object) -> None:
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


def _name_pages(pages: Iterable[Sample]) -> dict[str, Snapshot]:
    own = [pages] if isinstance(pages, Snapshot | bytes | str) else pages
    named = {f"the sample {name!r}": snapshot for name, snapshot in SAMPLES.items()}
    return named | {f"your page {n}": _snapshot(page, None) for n, page in enumerate(own, 1)}


def _repeat(component: object, inputs: Mapping[str, T], use: Callable[[T], object]) -> None:
    """Use the component on each input twice, in opposite orders, so that any memory shows."""
    answers: dict[str, object] = {}
    for name in (*inputs, *reversed(list(inputs))):
        with _blamed(component, name), _offline_and_silent():
            answer = use(inputs[name])
            _require(answers.setdefault(name, answer) == answer, "a second run gave another answer")


@contextmanager
def _blamed(component: object, where: str) -> Iterator[None]:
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

    with (
        mock.patch.object(socket, "getaddrinfo", refuse),
        mock.patch.multiple(socket.socket, connect=refuse, connect_ex=refuse, sendto=refuse),
        redirect_stdout(io.StringIO()) as printed,
    ):
        yield
    _require(not attempts, "it tried to use the network")
    _require(not printed.getvalue(), "it printed to standard output, which is for results")


def _offering(cls: type) -> Callable[[], dict[str, type]]:
    return hookimpl(lambda: {cls.__name__: cls})


def _snapshot(html: Sample, url: str | None) -> Snapshot:
    if isinstance(html, Snapshot):
        return attrs.evolve(html, url=url) if url else html
    return Snapshot.from_bytes(html, url)
