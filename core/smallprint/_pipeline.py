"""The pipeline: snapshot, page, decisions, fates, document."""

from __future__ import annotations

import gc
import os
import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache, partial
from itertools import islice
from types import MappingProxyType
from typing import Any

import attrs
from lxml import etree

from smallprint import _reviewer
from smallprint._assembly import Findings, assemble
from smallprint._batch_settings import BatchSettings
from smallprint._components import Decision, Hold, ReviewItem, Scope
from smallprint._config import Config, is_profile
from smallprint._decisions import Decisions
from smallprint._empty import explain_emptiness
from smallprint._errors import ConfigError
from smallprint._hookspecs import ExclusionPolicy, Exit, LinkResolver, Parser, ScopeSelector
from smallprint._ledger import write_ledger
from smallprint._links import Links
from smallprint._outlets import Outlets
from smallprint._registry import Component, Registry
from smallprint._result import Result, SnapshotInfo
from smallprint._version import __version__
from smallprint.locating import Location
from smallprint.metadata import read_metadata
from smallprint.page._page import Page
from smallprint.sources._snapshot import Snapshot

_OPENING = re.compile(r"<[A-Za-z!?]")


class Pipeline:
    """The components that a configuration chooses, ready for any number of pages.

    `plugins` are modules or objects with hooks, offered beside the installed ones. A pipeline
    does not pickle: send a worker `pipeline.config` and build another there.
    """

    def __init__(self, config: Config | None = None, *, plugins: Iterable[object] = ()) -> None:
        self.config = config = config or Config.load()
        self._registry = Registry(plugins)
        self._registry.check(config)
        self._parser: Component[Parser] = self._create("parser", "parser", config.parser)
        self._selectors: list[Component[ScopeSelector]] = self._chain(
            "scope selector", "scope_selectors"
        )
        self._policies: list[Component[ExclusionPolicy]] = self._chain(
            "exclusion policy", "exclusion_policies"
        )
        self._resolvers: list[Component[LinkResolver]] = self._chain(
            "link resolver", "link_resolvers"
        )
        self._chain("exit", "exits")
        self._outlets = Outlets(self._registry, config.options)
        chosen: list[Component[Any]] = [
            self._parser,
            *self._selectors,
            *self._policies,
            *self._resolvers,
        ]
        self._versions = {component.offer.package: component.offer.version for component in chosen}
        self._versions |= {
            "smallprint": __version__,
            "lxml": etree.__version__,
            "libxml2": ".".join(map(str, etree.LIBXML_VERSION)),
        }
        self._versions |= getattr(self._parser.instance, "versions", {})
        # Where a batch reads and writes has no bearing on a page's result.
        self._recorded = attrs.evolve(config, batch=BatchSettings())

    @classmethod
    def from_config(
        cls, source: str | os.PathLike[str], *, plugins: Iterable[object] = ()
    ) -> Pipeline:
        """Build from a TOML file, or from the name of a built-in profile."""
        return cls(Config.load(source), plugins=plugins)

    @property
    def problems(self) -> tuple[str, ...]:
        """What is wrong with installed plugins, chosen or not. Each message names the package."""
        return tuple(self._registry.problems)

    @property
    def versions(self) -> Mapping[str, str]:
        """The version of each package that bears on a result, as `Result.versions` records it."""
        return MappingProxyType(self._versions)

    def parse(self, snapshot: Snapshot | bytes | str) -> Page:
        """The page as this pipeline's components would see it."""
        snapshot = self._as_snapshot(snapshot)
        return self._parse(snapshot.decode()[1], snapshot.url)

    def run(
        self, snapshot: Snapshot | bytes | str, *, decisions: Decisions | None = None
    ) -> Result:
        # A page is tens of thousands of objects and no cycle, so scanning them would free nothing.
        # With several threads, whichever found the collector running starts it again.
        collecting = gc.isenabled()
        gc.disable()
        try:
            return self._run(self._as_snapshot(snapshot), decisions)
        finally:
            if collecting:
                gc.enable()

    def exit(self, name: str) -> Exit:
        """The exit with this name and its configured options. Raises `ConfigError` if unknown."""
        return self._outlets.exit(name).instance

    def _run(self, snapshot: Snapshot, decisions: Decisions | None) -> Result:
        if decisions:
            decisions.check(snapshot.sha256, self.config.parser)
        encoding, text = snapshot.decode()
        page = self._parse(text, snapshot.url)
        findings = self._examine(page, decisions)
        links = Links(page, self._resolvers, self.config.limits)
        parts = assemble(page, findings, links, snapshot.images, self.config.limits)
        doubts = (*parts.review, *_snapshot_doubts(snapshot, encoding, text))
        described = cache(partial(read_metadata, page, findings.scope))
        return Result._deferring(
            {
                "metadata": lambda: described()[0],
                "review": lambda: (*doubts, *described()[1]),
                "omitted": partial(write_ledger, parts.fates),
            },
            source=SnapshotInfo(
                sha256=snapshot.sha256,
                url=snapshot.url,
                encoding=encoding,
                origin=dict(snapshot.origin),
            ),
            held=parts.held,
            scope=findings.scope.root.xpath if findings.scope else None,
            document=parts.document,
            notices=parts.notices,
            links=links.in_scope(findings.scope) if findings.scope else (),
            base=page.base,
            decisions=decisions,
            config=self._recorded,
            versions=dict(self._versions),
            evidence=parts.evidence,
            outlets=self._outlets,
        )

    def _create(self, kind: str, key: str, name: str) -> Component[Any]:
        try:
            self._registry.find(kind, name)
        except ConfigError as error:
            raise ConfigError(f"{key}: {error}") from None
        return self._registry.create(kind, name, self.config.options)

    def _chain(self, kind: str, key: str) -> list[Component[Any]]:
        names = getattr(self.config, key)
        return [self._create(kind, f"{key}[{index}]", name) for index, name in enumerate(names)]

    def _as_snapshot(self, snapshot: Snapshot | bytes | str) -> Snapshot:
        if isinstance(snapshot, Snapshot):
            return snapshot
        return Snapshot.from_bytes(snapshot, limits=self.config.limits)

    def _parse(self, text: str, url: str | None) -> Page:
        limits = self.config.limits
        # A tree costs far more memory than its markup, so count before building one.
        if len(text) > 3 * limits.nodes and text.count("<") > limits.nodes:
            limits.check("nodes", sum(1 for _ in islice(_OPENING.finditer(text), limits.nodes + 1)))
        with self._parser.blamed() as parser:
            page = parser.parse(text, url, limits)
            if not isinstance(page, Page):
                raise TypeError(f"it returned {type(page).__name__}, not a Page")
        return page

    def _examine(self, page: Page, decisions: Decisions | None) -> Findings:
        """Ask the reviewer and the components. Holds rank by their order here."""
        if page.fault:
            return Findings(holds=[Hold("parse-incomplete", page.fault)])
        selector, scope = self._select(
            page, (decisions.scope if decisions else None) or self.config.scope
        )
        empty = explain_emptiness(page)
        if isinstance(scope, Hold):
            return Findings(holds=[empty, scope] if empty else [scope])
        findings = Findings(scope=scope, selector=selector)
        for policy in self._policies:
            _consult(policy, page, scope, findings)
        excluded = _reviewer.find_exclusions(
            page, scope, self.config.exclude, anywhere=self.config.exclude_anywhere
        )
        if isinstance(excluded, Hold):
            findings.holds.append(excluded)
        else:
            findings.excluded = excluded
            findings.verdicts = list(
                _reviewer.rulings(page, scope, excluded, decisions, findings.decisions)
            )
        if empty:
            findings.holds.append(empty)
        return findings

    def _select(self, page: Page, given: str | None) -> tuple[str, Scope | Hold]:
        if given is not None:
            return _reviewer.REVIEWER, _reviewer.given_scope(page, given)
        for component in self._selectors:
            with component.blamed() as selector:
                answer = selector.select(page)
                if answer is not None:
                    return component.offer.name, _checked_scope(answer, page)
        return "", Hold("no-scope", "No scope selector found the content; give a scope.")


def _checked_scope(answer: object, page: Page) -> Scope | Hold:
    if isinstance(answer, Hold):
        return answer
    if not isinstance(answer, Scope):
        raise TypeError(f"it returned {type(answer).__name__}, not a Scope, a Hold or None")
    root = answer.root
    if root.page is not page or not _is_row(root.index, page):
        raise ValueError("its scope's root is not an element of this page")
    if not all(isinstance(edge, int) for span in answer.ranges for edge in span):
        raise TypeError("its scope has a range whose start or end is not an int")
    if not all(root.start <= start <= end <= root.end for start, end in answer.ranges):
        raise ValueError("its scope has ranges outside its root")
    if not all(isinstance(item, ReviewItem) for item in answer.review):
        raise TypeError("its scope's review holds something other than a ReviewItem")
    return answer


def _consult(
    component: Component[ExclusionPolicy], page: Page, scope: Scope, findings: Findings
) -> None:
    with component.blamed() as policy:
        for answer in policy.decide(page, scope):
            if isinstance(answer, Hold):
                findings.holds.append(answer)
            else:
                decision = _checked_decision(answer, page)
                findings.decisions.append(attrs.evolve(decision, component=component.offer.name))


def _checked_decision(answer: object, page: Page) -> Decision:
    if not isinstance(answer, Decision):
        raise TypeError(f"it gave {type(answer).__name__}, not a Decision or a Hold")
    start, end, row = answer.start, answer.end, answer.node
    if not 0 <= start <= end <= len(page.atoms.texts):
        raise ValueError(f"its decision on atoms {start}:{end} is outside the page")
    # The ledger and the review take their locator from the node.
    if row is not None and not (
        _is_row(row, page) and (page.nodes.starts[row], page.nodes.ends[row]) == (start, end)
    ):
        raise ValueError(f"its decision on atoms {start}:{end} names a node that has other atoms")
    return answer


def _is_row(row: object, page: Page) -> bool:
    return isinstance(row, int) and 0 <= row < len(page.nodes.tags)


def _snapshot_doubts(snapshot: Snapshot, encoding: str, text: str) -> Iterable[ReviewItem]:
    for defect in snapshot.defects:
        yield ReviewItem("truncated", defect)
    if "\ufffd" in text:
        count = text.count("\ufffd")
        yield ReviewItem(
            "replacement-characters",
            f"Read as {encoding}, the page has {count:,} replacement character(s), U+FFFD."
            " If that is the wrong encoding, name the right one with --encoding.",
        )


def extract(
    raw: bytes | str,
    url: str | None = None,
    profile: str | os.PathLike[str] = "auto",
    parser: str | None = None,
    scope: str | None = None,
    exclude: Iterable[str] = (),
    *,
    encoding: str | None = None,
    decisions: Decisions | None = None,
) -> Result:
    """Extract one saved page. Nothing is fetched.

    `profile` is `auto`, `reference` or the path of a configuration file, and `parser` defaults to
    the profile's, which is `lxml`. `scope` and each of `exclude` is an XPath of one element.
    Raises a `SmallprintError` for bad input; a page that cannot be read comes back `held`.
    """
    excluded = (exclude,) if isinstance(exclude, str) else tuple(exclude)
    # A file may change between calls, and a built-in profile cannot.
    if isinstance(profile, str) and is_profile(profile):
        pipeline = _cached_pipeline(profile, parser, scope, excluded)
    else:
        pipeline = _pipeline(profile, parser, scope, excluded)
    snapshot = Snapshot.from_bytes(raw, url, encoding=encoding, limits=pipeline.config.limits)
    return pipeline.run(snapshot, decisions=decisions)


def locate(raw: bytes | str, quote: str, **options: Any) -> Location:
    """Trace a quote to its place in a saved page. The options are those of `extract`."""
    return extract(raw, **options).locate(quote)


def _pipeline(
    profile: str | os.PathLike[str], parser: str | None, scope: str | None, exclude: tuple[str, ...]
) -> Pipeline:
    return Pipeline(Config.load(profile).override(parser=parser, scope=scope, exclude=exclude))


_cached_pipeline = lru_cache(maxsize=16)(_pipeline)
