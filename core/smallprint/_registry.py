"""Finds the components that plugins offer, and builds the ones that a configuration chooses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib import metadata
from typing import Any, Generic, TypeVar

import attrs
import pluggy

from smallprint._errors import ConfigError, PluginError, SmallprintError
from smallprint._hookspecs import Hooks
from smallprint._structure import nearest, structure

T = TypeVar("T")

OWN_PACKAGE = "smallprint"
# Each kind of component: its hook, and the method that the core calls.
KINDS = {
    "parser": ("smallprint_parsers", "parse"),
    "scope selector": ("smallprint_scope_selectors", "select"),
    "exclusion policy": ("smallprint_exclusion_policies", "decide"),
    "link resolver": ("smallprint_link_resolvers", "resolve"),
    "exit": ("smallprint_exits", "render"),
    "publisher": ("smallprint_publishers", "publish"),
}
_HOOK_NAMES = [hook for hook, _ in KINDS.values()]


@attrs.frozen
class Offer:
    kind: str
    name: str
    cls: type
    package: str
    version: str

    def __str__(self) -> str:
        return f"{self.kind} {self.name!r} of package {self.package}"


@attrs.frozen
class Component(Generic[T]):
    offer: Offer
    instance: T

    @contextmanager
    def blamed(self) -> Iterator[T]:
        """Use the component. Whatever goes wrong in the block fails the page and names it."""
        try:
            yield self.instance
        except Exception as error:
            raise self.blame(error) from error

    def blame(self, error: Exception) -> SmallprintError:
        if isinstance(error, SmallprintError):
            own = self.offer.package == OWN_PACKAGE
            return error if own else type(error)(f"{self.offer}: {error}")
        return PluginError(f"{self.offer} failed: {type(error).__name__}: {error}")


class Registry:
    """Every component on offer. A broken plugin is a problem to report, and stops no other."""

    def __init__(self, plugins: Iterable[object] = ()) -> None:
        self.offers: list[Offer] = []
        self.problems: list[str] = []
        # pluggy's own loader skips a second entry point of the same name without a word.
        found = [
            (entry.dist.name, entry.dist.version, entry) if entry.dist else ("unknown", "", entry)
            for entry in metadata.entry_points(group="smallprint")
        ]
        found.sort(key=lambda row: (row[0] != OWN_PACKAGE, row[0], row[2].name))
        for package, version, entry in found:
            try:
                plugin = entry.load()
            except Exception as error:
                self._report(package, f"{entry.value} failed to import", error)
            else:
                self._collect(plugin, package, version)
        for plugin in plugins:
            self._collect(plugin, getattr(plugin, "__name__", type(plugin).__name__), "")
        self._report_clashes()

    def find(self, kind: str, name: str) -> Offer:
        """The component called `name`, or `package:name` where two packages use the same one."""
        package, _, bare = name.rpartition(":")
        offers = [offer for offer in self.offers if offer.kind == kind]
        matches = [o for o in offers if o.name == bare and package in ("", o.package)]
        if not matches:
            notes = "".join(f" Note: {problem}." for problem in self.problems)
            hint = nearest(bare, {offer.name for offer in offers})
            raise ConfigError(f"unknown {kind} {name!r}; {hint}{notes}")
        # A built-in keeps its name, so that installing a package changes no result.
        if len(matches) > 1 and matches[0].package != OWN_PACKAGE:
            raise ConfigError(_clash(matches))
        return matches[0]

    def create(
        self, kind: str, name: str, options: Mapping[str, Mapping[str, Any]]
    ) -> Component[Any]:
        """Build a component. Components of one name share a table, and each takes its own keys."""
        offer = self.find(kind, name)
        fields = attrs.fields_dict(offer.cls)
        own = {key: value for key, value in options.get(name, {}).items() if key in fields}
        try:
            return Component(offer, structure(own, offer.cls, f"options.{name}"))
        except ConfigError as error:
            raise ConfigError(f"{error} ({offer})") from None

    def check_options(self, options: Mapping[str, Mapping[str, Any]]) -> None:
        """Refuse a table or key under `[options]` that no component would read."""
        for name, table in options.items():
            offers = [o for o in self.offers if name in (o.name, f"{o.package}:{o.name}")]
            if not offers:
                hint = nearest(name, {offer.name for offer in self.offers})
                raise ConfigError(f"options.{name}: unknown component; {hint}")
            fields = {key for offer in offers for key in attrs.fields_dict(offer.cls)}
            for key in sorted(table.keys() - fields):
                raise ConfigError(f"options.{name}.{key}: unknown key; {nearest(key, fields)}")

    def _collect(self, plugin: object, package: str, version: str) -> None:
        manager = pluggy.PluginManager("smallprint")
        manager.add_hookspecs(Hooks)
        try:
            manager.register(plugin)
        except Exception as error:
            self._report(package, "a hook is declared wrongly", error)
            return
        for caller in manager.get_hookcallers(plugin) or ():
            if not caller.has_spec():
                hint = nearest(caller.name, _HOOK_NAMES)
                self.problems.append(f"package {package}: unknown hook {caller.name}; {hint}")
        for kind, (hook, method) in KINDS.items():
            try:
                for offered in getattr(manager.hook, hook)():
                    for name, cls in offered.items():
                        if not (isinstance(cls, type) and attrs.has(cls) and hasattr(cls, method)):
                            raise TypeError(
                                f"{name!r} is not an attrs class with a {method} method"
                            )
                        self.offers.append(Offer(kind, name, cls, package, version))
            except Exception as error:
                self._report(package, f"{hook} failed", error)

    def _report(self, package: str, what: str, error: Exception) -> None:
        self.problems.append(f"package {package}: {what}: {type(error).__name__}: {error}")

    def _report_clashes(self) -> None:
        by_name: dict[tuple[str, str], list[Offer]] = {}
        for offer in self.offers:
            by_name.setdefault((offer.kind, offer.name), []).append(offer)
        self.problems += [_clash(offers) for offers in by_name.values() if len(offers) > 1]


def _clash(offers: list[Offer]) -> str:
    packages = " and ".join(offer.package for offer in offers)
    last = offers[-1]
    return (
        f"packages {packages} each offer the {last.kind} {last.name!r};"
        f" choose one by its full name, such as '{last.package}:{last.name}'"
    )
