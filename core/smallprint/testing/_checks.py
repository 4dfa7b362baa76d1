"""The contract of each kind of component, as checks."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from smallprint.base import ConfigError, LimitError, Limits, SmallprintError, web_address
from smallprint.config import Config, structure
from smallprint.document import CodeBlock, Text, own_inlines, reading, walk
from smallprint.hooks import (
    Discovery,
    ExclusionPolicy,
    Exit,
    LinkResolver,
    MarkupReader,
    Parser,
    Publisher,
    ScopeSelector,
    TieFinder,
)
from smallprint.page import Page
from smallprint.pipeline import Pipeline
from smallprint.result import Result
from smallprint.sources import Snapshot
from smallprint.testing._harness import (
    ContractError,
    Sample,
    blamed,
    name_pages,
    options_of,
    pipeline_with,
    repeat,
    require_frozen,
)
from smallprint.testing._samples import SAMPLES

_CODE = re.compile(r"[\w.:-]+")
# Runs of letters that no format needs to escape. Wrapping may break Chinese anywhere.
_WORD = re.compile(r"[a-z]{4,}|[\u4e00-\u9fff]")
_LOCATORS_CHECKED = 200
# Fixed scopes, so that retraining the default selector changes no plugin's checks.
_SCOPE = "(//article | //main[not(//article)] | /html[1][not(//article | //main)])[1]"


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

    repeat(exit, _results(pages), render)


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

    repeat(parser, name_pages(pages), read)
    with blamed(parser, "a page past the limits"):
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
        with blamed(publisher, name):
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


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise ContractError(fault)


def _check_form(component: object, method: str) -> None:
    require_frozen(component)
    with blamed(component, "being built from its options"):
        _require(callable(getattr(component, method, None)), f"it has no {method} method")
        options = options_of(component)
        rebuilt = structure(options, type(component))
        _require(options_of(rebuilt) == options, "it came out with other options")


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

    repeat(component, name_pages(pages), extract)


def _check_codes(result: Result) -> None:
    reasons = [piece.reason for piece in result.evidence.pieces]
    for code in (*reasons, *(item.code for item in result.review)):
        _require(bool(_CODE.fullmatch(code)), f"{code!r} is not a code, such as 'share-buttons'")
    for item in result.review:
        _require(bool(item.message.strip()), f"the review item {item.code!r} has no message")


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
    return {name: pipeline.run(snapshot) for name, snapshot in name_pages(pages).items()}


def _words(result: Result) -> list[str]:
    parts = reading(result)
    notes = (block for note in parts.footnotes for block in note.blocks)
    texts = []
    for block in walk((*parts.blocks, *notes, *parts.notices)):
        texts += [block.text] if isinstance(block, CodeBlock) else []
        texts += [inline.text for inline in own_inlines(block) if isinstance(inline, Text)]
    return list(dict.fromkeys(_WORD.findall(" ".join(texts).lower())))
