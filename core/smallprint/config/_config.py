"""Configuration. A profile is a TOML file like any user's."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import attrs
from attrs.validators import gt, min_len, optional

from smallprint.base import ConfigError, Limits, expand_home, lazy_pattern, outdated_libxml2
from smallprint.config._reading import read_toml, structure
from smallprint.config._typed_text import closest, nearest

CONFIG_VERSION = 1
DEFAULT_PROFILE = "auto"
_PROFILES = Path(__file__).with_name("profiles")
_PROFILE_NAMES = ("auto", "reference")
_INHERITED = "..."
_LISTS = (
    *("markup_readers", "scope_selectors", "exclusion_policies", "tie_finders"),
    *("link_resolvers", "exits", "exclude"),
)
_PART_OF_PATH = lazy_pattern(r"[./\\]")
_KEY = lazy_pattern(r"(\w+)(?:\[(\d+)\])?: ")


class _File(NamedTuple):
    name: str
    table: dict[str, Any]


@attrs.frozen(kw_only=True)
class BatchSettings:
    """The `[batch]` table."""

    inputs: tuple[str, ...] = ()
    out: str | None = None
    jobs: int | None = attrs.field(default=None, validator=optional(gt(0)))
    """Worker processes on this machine. The default is one for each core."""
    scheduler: str | None = None
    timeout: float = attrs.field(default=60.0, validator=gt(0))
    """The seconds that one page may take."""
    shards: bool = False
    """Whether loose files go into shards too, as the pages of a WARC always do."""
    shard_pages: int = attrs.field(default=100, validator=gt(0))


@cache
def _readers_of(profile: str) -> tuple[str, ...]:
    name = profile if is_profile(profile) else DEFAULT_PROFILE
    return tuple(_read_chain(name)[0].table["markup_readers"])


@attrs.frozen(kw_only=True)
class Config:
    """The effective configuration. `Config.load` reads one, and `override` changes it."""

    version: int = CONFIG_VERSION
    extends: str = DEFAULT_PROFILE
    """The built-in profile at the root of this configuration."""
    parser: str = "lxml"
    markup_readers: tuple[str, ...] = attrs.field(
        default=attrs.Factory(lambda self: _readers_of(self.extends), takes_self=True)
    )
    """By default the profile's, so that a configuration that was stored without any keeps them."""
    scope_selectors: tuple[str, ...] = ()
    exclusion_policies: tuple[str, ...] = ()
    tie_finders: tuple[str, ...] = ()
    link_resolvers: tuple[str, ...] = ()
    exits: tuple[str, ...] = attrs.field(default=("markdown",), validator=min_len(1))
    scope: str | None = None
    exclude: tuple[str, ...] = ()
    exclude_anywhere: bool = False
    """Whether an XPath in `exclude` may match outside the scope."""
    canonical_base: bool = False
    """Whether, with no declared URL, links resolve against the address that the page claims."""
    recover_text: bool = False
    """Whether text that only JSON or an `iframe`'s `srcdoc` holds is read as part of the page."""
    options: dict[str, dict[str, Any]] = attrs.field(factory=dict, hash=False)
    """Each component's options, by the component's name."""
    limits: Limits = attrs.field(factory=Limits)
    batch: BatchSettings = attrs.field(factory=BatchSettings)
    # The rest is not stored, and is no key of a file.
    _files: tuple[_File, ...] = attrs.field(default=(), init=False, eq=False, repr=False)
    """The user's files, each before the one that it extends."""
    _replaces_lxml: bool = attrs.field(default=False, init=False, eq=False, repr=False)

    @classmethod
    def load(
        cls, source: str | os.PathLike[str] = DEFAULT_PROFILE, *, profile: str | None = None
    ) -> Self:
        """Read a built-in profile by name, or a TOML file with all that it extends.

        `profile` takes the place of the built-in profile at the root of that chain.
        """
        *files, root = _read_chain(source)
        if profile is not None:
            *others, root = _read_chain(profile)
            files += others
        merged = root.table
        # The reference profile's reports are specified for lxml's tree, so it never changes parser.
        replaces_lxml = (
            merged["extends"] == DEFAULT_PROFILE
            and outdated_libxml2() is not None
            and not any("parser" in file.table for file in files)
        )
        if replaces_lxml:
            merged = merged | {"parser": "selectolax"}
        for _, table in reversed(files):
            merged = _merge(merged, table | _spliced_lists(merged, table))
        if files:
            config = structure(merged | {"extends": root.table["extends"]}, cls)
        else:  # our own profile needs no checking, which would slow every start of the command
            merged = merged | {key: tuple(merged[key]) for key in _LISTS if key in merged}
            config = cls(**merged)
        return config._made_from(tuple(files), replaces_lxml)

    def override(self, **changes: Any) -> Self:
        """A copy with each value that was given, checked as in a file.

        `None` and `()` mean not given; an empty list is a value.
        """
        given = {key: value for key, value in changes.items() if value not in (None, ())}
        if not given:
            return self
        current = attrs.asdict(self, recurse=False, filter=lambda field, _: field.init)
        config = structure(current | given | _spliced_lists(current, given), type(self))
        return config._made_from(self._files, self._replaces_lxml and "parser" not in given)

    def _made_from(self, files: tuple[_File, ...], replaces_lxml: bool) -> Self:
        object.__setattr__(self, "_files", files)
        object.__setattr__(self, "_replaces_lxml", replaces_lxml)
        return self


def replaces_lxml(config: Config) -> bool:
    """Whether nobody chose the parser, and selectolax only stands in for an outdated lxml."""
    return config._replaces_lxml


@contextmanager
def naming_files(config: Config) -> Iterator[None]:
    """Put the name of the file at fault before a `ConfigError` about one of its keys."""
    try:
        yield
    except ConfigError as error:
        for file in config._files:
            if _is_about(str(error), file.table, config):
                raise ConfigError(f"{file.name}: {error}") from None
        raise


def _is_about(message: str, table: dict[str, Any], config: Config) -> bool:
    """Whether this table gave the value with whose key the message begins, and no flag did."""
    for name, options in table.get("options", {}).items():
        endings = ":", *(f".{key}{end}" for key in options for end in ":[.")
        if message.startswith(tuple(f"options.{name}{ending}" for ending in endings)):
            return True
    if not (key := _KEY.match(message)) or not (value := getattr(config, key[1], None)):
        return False
    given = table.get(key[1], ())
    return bool(value[int(key[2])] in given if key[2] else value == given)


def is_profile(source: object) -> bool:
    return source in _PROFILE_NAMES


def _read_chain(source: str | os.PathLike[str]) -> list[_File]:
    """The table of a file and of each that it extends, down to a built-in profile."""
    files: list[_File] = []
    seen: list[Path] = []
    while not is_profile(source):
        try:
            path = _locate(source, seen[-1].parent if seen else Path())
            if any(path.exists() and path.samefile(other) for other in seen):
                raise ConfigError(f"{path} would extend itself")
            files.append(_File(str(path), _read_file(path)))
        except ConfigError as error:
            raise ConfigError(f"{seen[-1]}: extends: {error}" if seen else str(error)) from None
        seen.append(path)
        source = files[-1].table.get("extends", DEFAULT_PROFILE)
    table = read_toml(_PROFILES / f"{source}.toml") | {"extends": source}
    return [*files, _File(str(source), table)]


def _locate(source: str | os.PathLike[str], folder: Path) -> Path:
    path = folder / expand_home(source)
    if isinstance(source, str) and not _PART_OF_PATH.search(source) and not path.is_file():
        raise ConfigError(f"unknown profile {source!r}; {nearest(source, _PROFILE_NAMES)}")
    return path


def _read_file(path: Path) -> dict[str, Any]:
    table = read_toml(path)
    keys = [field.name for field in attrs.fields(Config) if field.init]
    try:
        if type(version := table.get("version")) is int and version != CONFIG_VERSION:
            raise ConfigError(
                f"version: this smallprint reads version {CONFIG_VERSION}, not {version}"
            )
        for key, value in table.items():
            if _is_section(value) and not closest(key, keys, 0.75):
                raise ConfigError(
                    f"{key}: unknown key; the tables are [limits], [batch], [options.NAME] for a"
                    " component's options and [[options.site-rules.rules]] for site rules"
                )
        structure(table, Config, top=keys)
    except ConfigError as error:
        raise ConfigError(f"{path}: {error}") from None
    batch = table.get("batch", {})
    if "inputs" in batch:
        batch["inputs"] = [_anchored(one, path.parent) for one in batch["inputs"]]
    if "out" in batch:
        batch["out"] = _anchored(batch["out"], path.parent)
    return table


def _anchored(path: str, folder: Path) -> str:
    """A path is relative to the folder of the file that gives it."""
    return path if not path or "://" in path else str(folder / expand_home(path))


def _is_section(value: object) -> bool:
    return isinstance(value[0] if isinstance(value, list) and value else value, dict)


def _spliced_lists(parent: dict[str, Any], child: dict[str, Any]) -> dict[str, list[Any]]:
    """The child's lists with each `"..."` filled by those of the parent's that it does not name."""
    spliced = {}
    for key in _LISTS:
        if isinstance(own := child.get(key), list | tuple):
            rest = [item for item in parent.get(key, ()) if item not in own]
            items = [new for item in own for new in (rest if item == _INHERITED else [item])]
            spliced[key] = [item for index, item in enumerate(items) if item not in items[:index]]
    return spliced


def _merge(parent: dict[str, Any], child: dict[str, Any]) -> dict[str, Any]:
    """Tables merge key by key; anything else, lists too, is replaced."""
    merged = dict(parent)
    for key, value in child.items():
        both_tables = isinstance(value, dict) and isinstance(parent.get(key), dict)
        merged[key] = _merge(parent[key], value) if both_tables else value
    return merged
