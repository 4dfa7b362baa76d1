"""Loads plugins and reads what their hooks offer. A broken one is reported and stops no other."""

from __future__ import annotations

import inspect
import re
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, redirect_stdout
from importlib import metadata
from typing import Any, NamedTuple

import attrs
import pluggy

from smallprint.base import lazy_pattern
from smallprint.config import nearest
from smallprint.hooks._specs import Hooks

OWN_PACKAGE = "smallprint"
GROUP = "smallprint"


class Kind(NamedTuple):
    hook: str
    method: str
    chain: str | None = None
    """The key that lists the chosen ones, for a kind that is not chosen singly by name."""


KINDS = {
    "parser": Kind("smallprint_parsers", "parse"),
    "markup reader": Kind("smallprint_markup_readers", "read", "markup_readers"),
    "scope selector": Kind("smallprint_scope_selectors", "select", "scope_selectors"),
    "exclusion policy": Kind("smallprint_exclusion_policies", "decide", "exclusion_policies"),
    "tie finder": Kind("smallprint_tie_finders", "find_ties", "tie_finders"),
    "link resolver": Kind("smallprint_link_resolvers", "resolve", "link_resolvers"),
    "exit": Kind("smallprint_exits", "render"),
    "publisher": Kind("smallprint_publishers", "publish"),
}
# A plugin that calls `sys.exit` must not end the program that loaded it.
FAILURES = (Exception, SystemExit)

_PREFIX = "smallprint_"
_STEMS = [kind.hook.removeprefix(_PREFIX) for kind in KINDS.values()]
_NAME = lazy_pattern(r"\w[\w.-]*")
_SUFFIX = lazy_pattern(r"(\.[\w-]+)+")
# The ledger names these as the authors of a decision.
_RESERVED_NAMES = ("core", "reviewer")
_MEANT_AS_GROUP = lazy_pattern(r"(?i)small[-_]?prints?([-_.](plugin|hook|exit)s?)?")
_REDIRECTING = threading.RLock()


class Offer(NamedTuple):
    kind: str
    name: str
    cls: type
    package: str
    version: str

    @property
    def full_name(self) -> str:
        return f"{self.package}:{self.name}"

    @property
    def options(self) -> dict[str, attrs.Attribute[Any]]:
        return {field.name: field for field in attrs.fields(self.cls) if field.init}

    def __str__(self) -> str:
        return f"{self.kind} {self.name!r} of package {self.package}"


def describe_failure(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")


class Discovery:
    def __init__(self) -> None:
        self.offers: list[Offer] = []
        self.problems: list[str] = []
        self._manager = pluggy.PluginManager("smallprint")
        self._manager.add_hookspecs(Hooks)

    def add_installed(self) -> None:
        """pluggy's own loader would skip a second entry point of the same name without a word."""
        entries = metadata.entry_points()
        packages: dict[metadata.Distribution | None, tuple[str, str]] = {}
        found = []
        for group in filter(_MEANT_AS_GROUP.fullmatch, entries.groups):
            for entry in entries.select(group=group):
                if entry.dist not in packages:
                    packages[entry.dist] = _identify(entry.dist)
                found.append((*packages[entry.dist], entry))
        found.sort(key=lambda row: (row[0] != OWN_PACKAGE, row[0], row[2].group, row[2].name))
        for package, version, entry in found:
            if entry.group != GROUP:
                self._report(package, f"its entry-point group is {entry.group!r}, not {GROUP!r}")
                continue
            with self._guarded(package, f"{entry.value} failed to import"):
                self.add(entry.load(), package, version)

    def add(self, plugin: object, package: str = "", version: str = "") -> None:
        package = package or getattr(plugin, "__name__", type(plugin).__name__)
        with self._guarded(package, "a hook is declared wrongly"):
            try:
                self._manager.register(plugin, package)
                # Our tests look for slips in the built-in plugins, which spares each start.
                for slip in _slips(plugin, self._manager) if package != OWN_PACKAGE else ():
                    self._report(package, slip)
                for kind in KINDS:
                    self._ask(kind, package, version)
            finally:
                # Each plugin is asked alone, so that none can wrap or block another's hooks.
                self._manager.unregister(name=package)

    def _ask(self, kind: str, package: str, version: str) -> None:
        hook = KINDS[kind].hook
        with self._guarded(package, f"{hook} failed"):
            caller = getattr(self._manager.hook, hook)
            answers = caller()
            if len(answers) < len(caller.get_hookimpls()) or not all(
                isinstance(answer, Mapping) for answer in answers
            ):
                self._report(package, f"{hook} must return a dict of names and classes")
                return
            for name, cls in (item for answer in answers for item in answer.items()):
                if fault := _fault(kind, name, cls):
                    self._report(package, f"the {kind} {name!r} {fault}")
                # A plugin may be both installed and given, and is then no rival of itself.
                elif not any(offer[:3] == (kind, name, cls) for offer in self.offers):
                    self.offers.append(Offer(kind, name, cls, package, version))

    @contextmanager
    def _guarded(self, package: str, what: str) -> Iterator[None]:
        try:
            with nullcontext() if package == OWN_PACKAGE else _printing_to_stderr():
                yield
        except FAILURES as error:
            self._report(package, f"{what}: {describe_failure(error)}")

    def _report(self, package: str, problem: str) -> None:
        self.problems.append(f"package {package}: {problem}")


@contextmanager
def _printing_to_stderr() -> Iterator[None]:
    """Standard output is for results, which a plugin's `print` would change."""
    # Threads that restored each other's streams would leave the redirection in place.
    with _REDIRECTING, redirect_stdout(sys.stderr):
        yield


def _identify(distribution: metadata.Distribution | None) -> tuple[str, str]:
    fields = distribution.metadata.json if distribution else {}
    return str(fields.get("name", "unknown")), str(fields.get("version", ""))


def _fault(kind: str, name: object, cls: object) -> str | None:
    method = KINDS[kind].method
    if not (isinstance(name, str) and _NAME.fullmatch(name)):
        return "needs a name of letters, digits, dots and dashes"
    if name.lower() in _RESERVED_NAMES:
        return "has a name that smallprint reserves"
    if not isinstance(cls, type):
        return "must be offered as a class, not as an instance or a function"
    if not attrs.has(cls):
        return "must be an attrs class; put @attrs.frozen above it"
    if not callable(getattr(cls, method, None)):
        return f"has no {method} method"
    if kind == "exit" and not _SUFFIX.fullmatch(str(getattr(cls, "suffix", ".txt"))):
        return "needs a suffix such as '.txt', declared as a ClassVar"
    if kind == "tie finder" and getattr(cls, "tie", "wording") not in ("mark", "wording"):
        return "needs a tie of 'mark' or 'wording', declared as a ClassVar"
    return None


def _slips(plugin: object, manager: pluggy.PluginManager) -> list[str]:
    """Functions that were meant as hooks and would never be called."""
    callers = manager.get_hookcallers(plugin) or []
    slips = [
        f"unknown hook {caller.name}; {_nearest_hook(caller.name)}"
        for caller in callers
        if not caller.has_spec()
    ]
    marked = {caller.name for caller in callers}
    for name in dir(plugin):
        if not _sounds_like_hook(name, marked) or manager.parse_hookimpl_opts(plugin, name):
            continue
        if inspect.isroutine(inspect.getattr_static(plugin, name, None)):
            exact = name.startswith(_PREFIX) and name.removeprefix(_PREFIX) in _STEMS
            ending = "" if exact else f" and is no hook's name; {_nearest_hook(name)}"
            slips.append(f"{name} lacks the @smallprint.hookimpl marker{ending}")
    if not callers and not slips:
        slips.append("it has no hooks; its entry point must name the module that defines them")
    return slips


def _sounds_like_hook(name: str, marked: set[str]) -> bool:
    stem = name.removeprefix(_PREFIX)
    # Without the prefix it may be a helper, unless the plugin has no hook that it could help.
    if name.startswith("_") or (stem == name and marked):
        return stem in _STEMS and _PREFIX + stem not in marked
    return _closest_hook(stem, 0.7) is not None


def _nearest_hook(name: str) -> str:
    if hook := _closest_hook(re.sub(r"^small\w*?_", "", name), 0.5):
        return f"did you mean {hook!r}?"
    return nearest("", (kind.hook for kind in KINDS.values()))


def _closest_hook(stem: str, cutoff: float) -> str | None:
    """The shared prefix would make every hook look near, so it is left out of the comparison."""
    from difflib import get_close_matches  # The built-in plugins do not need it.

    return next((_PREFIX + close for close in get_close_matches(stem, _STEMS, 1, cutoff)), None)
