"""The components on offer, and the building of those that a configuration chooses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Generic, NamedTuple, TypeVar, cast

import attrs

from smallprint.base import ConfigError, InputError, LimitError, PluginError, SmallprintError
from smallprint.config import Config, nearest, structure, unknown_key
from smallprint.hooks._discovery import (
    FAILURES,
    KINDS,
    OWN_PACKAGE,
    Discovery,
    Offer,
    describe_failure,
)

T = TypeVar("T")
Options = Mapping[str, Mapping[str, Any]]


class Component(NamedTuple, Generic[T]):
    offer: Offer
    instance: T

    def blamed(self) -> AbstractContextManager[T]:
        """Use the component. Whatever goes wrong in the block fails the page and names it."""
        return self

    def __enter__(self) -> T:
        return self.instance

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if isinstance(error, FAILURES) and (blamed := self.blame(error)) is not error:
            raise blamed from error

    def blame(self, error: BaseException) -> SmallprintError:
        if isinstance(error, SmallprintError) and self.offer.package == OWN_PACKAGE:
            return error
        for kind in (ConfigError, InputError, LimitError):
            if isinstance(error, kind):
                return kind(f"{self.offer}: {error}")
        return _failure(self.offer, error)


class Registry:
    """Every component that is installed or among `plugins`, and what is wrong with the rest."""

    def __init__(self, plugins: Iterable[object] = ()) -> None:
        discovery = Discovery()
        discovery.add_installed()
        for plugin in plugins:
            discovery.add(plugin)
        self.offers = discovery.offers
        self._faults = discovery.problems
        self.problems = [*self._faults, *_clashes(self.offers)]

    def find(self, kind: str, name: str) -> Offer:
        """The component called `name`, or `package:name` where two packages use the same one."""
        matches = self._matches(kind, name)
        if len(matches) > 1:
            raise ConfigError(_clash(matches))
        if not matches:
            raise ConfigError(f"unknown {kind} {name!r}; {self._hint(name, kind)}")
        return matches[0]

    def shortest_name(self, offer: Offer) -> str:
        """The name that chooses this offer: with its package only where another has that name."""
        return offer.name if self._matches(offer.kind, offer.name) == [offer] else offer.full_name

    def create(self, kind: str, name: str, options: Options) -> Component[Any]:
        """Build a component. Components of one name share a table, and each takes its own keys."""
        offer = self.find(kind, name)
        fields = offer.options
        tables = [t for t in (offer.name, offer.full_name) if offer in self._readers(t)]
        own = {k: v for table in tables for k, v in options.get(table, {}).items() if k in fields}
        with _configuring(offer):
            # Most components are given no options, and generating a converter is slow.
            if not own and all(field.default is not attrs.NOTHING for field in fields.values()):
                return Component(offer, offer.cls())
            return Component(offer, structure(own, offer.cls, f"options.{name}"))

    def check(self, config: Config) -> None:
        """Refuse wrong options, and add to `problems` those that no chosen component reads."""
        self.check_options(config.options)
        if config.options:
            self.problems += self._unread_options(config)

    def check_options(self, options: Options) -> None:
        for name, table in options.items():
            offers = self._readers(name)
            if not offers:
                raise ConfigError(f"options.{name}: unknown component; {self._hint(name)}")
            valid = {key for offer in offers for key in offer.options}
            if unknown := [key for key in table if key not in valid]:
                top = attrs.fields_dict(Config)
                faults = (unknown_key(f"options.{name}", key, valid, top) for key in unknown)
                raise ConfigError("; ".join(faults))
            for offer in offers:
                for key in (key for key in table if key in offer.options):
                    with _configuring(offer):
                        kind = getattr(attrs.fields(attrs.resolve_types(offer.cls)), key).type
                        structure(table[key], kind or cast(type, Any), f"options.{name}.{key}")

    def _unread_options(self, config: Config) -> Iterator[str]:
        inherited = Config.load(config.extends).options
        for name, table in config.options.items():
            for offer in self._readers(name) if table != inherited.get(name) else ():
                if not (key := KINDS[offer.kind].chain):
                    continue
                chosen = (self._matches(offer.kind, listed) for listed in getattr(config, key))
                if not any(match.name == offer.name for matches in chosen for match in matches):
                    yield f"options.{name}: {key} does not list {name!r}, so it does not run"

    def _readers(self, name: str) -> list[Offer]:
        """The components that a table of options is for. Built-ins share theirs with no other."""
        return _prefer_own([offer for kind in KINDS for offer in self._matches(kind, name)])

    def _matches(self, kind: str, name: str) -> list[Offer]:
        return _prefer_own(
            [o for o in self.offers if o.kind == kind and name in (o.name, o.full_name)]
        )

    def _hint(self, name: str, kind: str | None = None) -> str:
        if kind and (others := self._readers(name)):
            return f"that is the name of the {others[0]}"
        offers = [offer for offer in self.offers if kind in (None, offer.kind)]
        hint = nearest(name, {offer.full_name if ":" in name else offer.name for offer in offers})
        return hint + "".join(f" ({fault})" for fault in self._faults)


def _prefer_own(offers: list[Offer]) -> list[Offer]:
    """A built-in keeps its name, so that installing a package changes no result."""
    return [offer for offer in offers if offer.package == OWN_PACKAGE] or offers


@contextmanager
def _configuring(offer: Offer) -> Iterator[None]:
    try:
        yield
    except ConfigError as error:
        own = offer.package == OWN_PACKAGE
        raise ConfigError(str(error) if own else f"{error} ({offer})") from None
    except FAILURES as error:
        raise _failure(offer, error) from error


def _failure(offer: Offer, error: BaseException) -> PluginError:
    return PluginError(f"{offer} failed: {describe_failure(error)}")


def _clashes(offers: list[Offer]) -> list[str]:
    by_name: dict[tuple[str, str], list[Offer]] = {}
    for offer in offers:
        by_name.setdefault((offer.kind, offer.name), []).append(offer)
    return [_clash(rivals) for rivals in by_name.values() if len(rivals) > 1]


def _clash(offers: list[Offer]) -> str:
    packages = " and ".join(offer.package for offer in offers)
    first, last = offers[0], offers[-1]
    remedy = (
        "the name means the built-in one, so choose another by its full name"
        if first.package == OWN_PACKAGE
        else "choose one by its full name"
    )
    return (
        f"packages {packages} each offer the {last.kind} {last.name!r};"
        f" {remedy}, such as {last.full_name!r}"
    )
