"""The pipeline: snapshot, page, decisions, fates, document."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from itertools import islice
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import attrs
from lxml import etree

from smallprint.accounting import (
    REVIEWER,
    Decisions,
    Hold,
    Scope,
    find_exclusions,
    given_scope,
    reviewer_decisions,
    write_ledger,
)
from smallprint.base import ConfigError, __version__, lazy_pattern
from smallprint.building import spell_prices
from smallprint.caveats import Ties
from smallprint.config import BatchSettings, Config, naming_files, replaces_lxml
from smallprint.hooks import (
    Component,
    ExclusionPolicy,
    Exit,
    ExitRegistry,
    LinkResolver,
    MarkupReader,
    Parser,
    Publisher,
    Registry,
    ScopeSelector,
    TieFinder,
)
from smallprint.metadata import read_metadata
from smallprint.page import Page
from smallprint.parsers import LxmlParser
from smallprint.pipeline._assembly import Parts, assemble
from smallprint.pipeline._consulting import checked_scope, consult
from smallprint.pipeline._empty import explain_emptiness, sparse_content
from smallprint.pipeline._links import Links
from smallprint.pipeline._offering import make_offer
from smallprint.pipeline._preparation import prepare
from smallprint.pipeline._reading import read_markup
from smallprint.pipeline._settling import Findings
from smallprint.pipeline._tying import Tying
from smallprint.result import Evidence, Live, Result, SnapshotInfo
from smallprint.sources import Snapshot

if TYPE_CHECKING:
    from smallprint.result.candidates import ScopeCandidate
    from smallprint.result.preview import Preview

_OPENING = lazy_pattern(r"<[A-Za-z!?]")
_PARTIAL = "partial-content"


class Pipeline:
    """The components that a configuration chooses, ready for any number of pages.

    `plugins` are modules or objects with hooks, offered beside the installed ones. A pipeline
    does not pickle: send a worker `pipeline.config` and build another there.
    """

    def __init__(self, config: Config | None = None, *, plugins: Iterable[object] = ()) -> None:
        self.config = config = config or Config.load()
        if not isinstance(config, Config):
            raise ConfigError("Pipeline takes a Config; give a file to Pipeline.from_config")
        self._plugins = tuple(plugins)
        self._registry = Registry(self._plugins)
        with naming_files(config):
            self._registry.check(config)
        self._parser: Component[Parser] = self._create("parser", "parser", config.parser)
        self._readers: list[Component[MarkupReader]] = self._chain(
            "markup reader", "markup_readers"
        )
        self._selectors: list[Component[ScopeSelector]] = self._chain(
            "scope selector", "scope_selectors"
        )
        self._policies: list[Component[ExclusionPolicy]] = self._chain(
            "exclusion policy", "exclusion_policies"
        )
        self._finders: list[Component[TieFinder]] = self._chain("tie finder", "tie_finders")
        self._resolvers: list[Component[LinkResolver]] = self._chain(
            "link resolver", "link_resolvers"
        )
        self._chain("exit", "exits")
        self._exits = ExitRegistry(self._registry, config.options)
        chosen: list[Component[Any]] = [
            self._parser,
            *self._readers,
            *self._selectors,
            *self._policies,
            *self._finders,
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
        page = prepare(self._as_snapshot(snapshot), self._parse, self.config).page
        return read_markup(page, self._readers)

    def run(
        self, snapshot: Snapshot | bytes | str, *, decisions: Decisions | None = None
    ) -> Result:
        snapshot = self._as_snapshot(snapshot)
        if decisions and decisions.parser == "lxml" and replaces_lxml(self.config):
            with_lxml = Pipeline(self.config.override(parser="lxml"), plugins=self._plugins)
            return with_lxml.run(snapshot, decisions=decisions)
        if decisions:
            decisions.check(snapshot.sha256, self.config.parser)
        prepared = prepare(snapshot, self._parse, self.config)
        page = read_markup(prepared.page, self._readers)
        findings = self._examine(page, decisions)
        findings.holds = prepared.explain(findings.holds)
        links = Links(page, self._resolvers, self.config.limits)
        parts = assemble(page, findings, links, snapshot.images, self.config.limits)
        evidence = Evidence(
            parts.fates,
            findings.scope.root if findings.scope else None,
            findings.excluded,
            parts.holds,
            partial(self._preview, prepared.page, decisions, snapshot.images, findings, parts),
            parts.placed_caveats,
            partial(self._ties, parts),
        )
        doubts = (*parts.review, *sparse_content(parts.fates))
        gaps = (item.message for item in doubts if item.code == _PARTIAL and not parts.holds)
        described = cache(partial(read_metadata, page, findings.scope))
        on_first_read: dict[str, Any] = {
            "metadata": lambda: described()[0],
            "review": lambda: (*prepared.review(doubts), *described()[1]),
            "caveats": parts.caveats,
            "omitted": partial(write_ledger, parts.fates, spell_prices),
        }
        if (offered := page.markup.offer) and not parts.holds:
            on_first_read["offer"] = lambda: make_offer(page, offered, parts.caveats())
        return Result(
            source=SnapshotInfo(
                sha256=snapshot.sha256,
                url=snapshot.url,
                encoding=prepared.encoding,
                origin=dict(snapshot.origin),
                style_sheets=snapshot.style_sheets.digests(),
            ),
            held=bool(parts.holds),
            partial=next(gaps, None),
            scope=findings.scope.root.xpath if findings.scope else None,
            document=parts.document,
            notices=parts.notices,
            links=links.in_scope(findings.scope) if findings.scope else (),
            base=page.base,
            decisions=decisions,
            config=self._recorded,
            versions=dict(self._versions),
            live=Live(evidence, self._exits),
            **on_first_read,
        )

    def exit(self, name: str) -> Exit:
        """The exit with this name and its configured options. Raises `ConfigError` if unknown."""
        return self._exits.exit(name).instance

    def publisher(self, name: str, **options: Any) -> Publisher:
        """The publisher with this name, with these options over its configured ones."""
        return self._exits.publisher(name, options).instance

    def _ties(self, parts: Parts) -> Ties:
        """A held page's marks are read only when a quote is located."""
        return (
            parts.settled.tying if parts.settled else Tying(parts.fates, (), self._finders)
        ).ties

    def _preview(
        self,
        page: Page,
        decisions: Decisions | None,
        images: Mapping[str, tuple[str, bytes]],
        findings: Findings,
        parts: Parts,
        candidates: Sequence[ScopeCandidate],
    ) -> Preview:
        from smallprint.pipeline._preview import PreviewRunner, Trial

        # Read afresh, so that the deferred answers are all worked out in document order.
        page, limits = read_markup(page, self._readers), self.config.limits
        runner = PreviewRunner(page, decisions, self._examine, self._resolvers, images, limits)
        return runner(Trial(findings, parts), candidates)

    def _create(self, kind: str, key: str, name: str) -> Component[Any]:
        with naming_files(self.config):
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

    def _parse(self, text: str, url: str | None, utf8: bytes | None = None) -> Page:
        limits = self.config.limits
        # A tree costs far more memory than its markup, so count before building one.
        if len(text) > 3 * limits.nodes and text.count("<") > limits.nodes:
            limits.check("nodes", sum(1 for _ in islice(_OPENING.finditer(text), limits.nodes + 1)))
        with self._parser.blamed() as parser:
            if type(parser) is LxmlParser:
                return parser.parse(text, url, limits, utf8)
            page = parser.parse(text, url, limits)
            if not isinstance(page, Page):
                raise TypeError(f"it returned {type(page).__name__}, not a Page")
        return page

    def _examine(self, page: Page, decisions: Decisions | None, row: int = 0) -> Findings:
        """Ask the reviewer and the components. Holds rank by their order here.

        `row` is that of the reviewer's scope if it is known, which spares evaluating its XPath.
        """
        if page.fault:
            return Findings(holds=[Hold("parse-incomplete", page.fault)], finders=self._finders)
        given = (decisions.scope if decisions else None) or self.config.scope
        selector, scope = (REVIEWER, Scope(page.node(row))) if row else self._select(page, given)
        empty = explain_emptiness(page)
        if isinstance(scope, Hold):
            findings = Findings(finders=self._finders)
            # A policy may know why a page has no words, as it does for a redirect.
            for policy in self._policies if empty and not selector else ():
                consult(policy, page, Scope(page.root), findings)
            findings.holds += [empty, scope] if empty else [scope]
            return findings
        if decisions and decisions.scope:
            scope = attrs.evolve(scope, reviewed=True)
        findings = Findings(scope=scope, selector=selector, finders=self._finders)
        for policy in self._policies:
            consult(policy, page, scope, findings)
        excluded = find_exclusions(
            page, scope, self.config.exclude, anywhere=self.config.exclude_anywhere
        )
        if isinstance(excluded, Hold):
            findings.holds.append(excluded)
        else:
            findings.excluded = excluded
            findings.verdicts = list(
                reviewer_decisions(page, scope, excluded, decisions, findings.decisions)
            )
        if empty:
            findings.holds.append(empty)
        return findings

    def _select(self, page: Page, given: str | None) -> tuple[str, Scope | Hold]:
        if given is not None:
            return REVIEWER, given_scope(page, given)
        for component in self._selectors:
            with component.blamed() as selector:
                answer = selector.select(page)
                if answer is not None:
                    return component.offer.name, checked_scope(answer, page)
        return "", Hold("no-scope", "No scope selector found the content; give a scope.")
