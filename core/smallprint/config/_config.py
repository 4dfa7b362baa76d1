"""Configuration. A profile is a TOML file like any user's."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import attrs

from smallprint.base import ConfigError, Limits, lazy_pattern, outdated_libxml2
from smallprint.config._batch_settings import BatchSettings
from smallprint.config._provenance import ConfigFile, Provenance
from smallprint.config._structure import structure
from smallprint.config._toml import read_toml
from smallprint.config._typed_text import closest, nearest

CONFIG_VERSION = 1
DEFAULT_PROFILE = "auto"
_PROFILES = Path(__file__).with_name("profiles")
_PROFILE_NAMES = ("auto", "reference")
_INHERITED = "..."
_PATH_KEYS = ("extends", "batch")
_LISTS = (
    *("markup_readers", "scope_selectors", "exclusion_policies", "tie_finders"),
    *("link_resolvers", "exits", "exclude"),
)
_PART_OF_PATH = lazy_pattern(r"[./\\]")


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
    exits: tuple[str, ...] = attrs.field(
        default=("markdown",), validator=attrs.validators.min_len(1)
    )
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
    _provenance: Provenance = attrs.field(factory=Provenance, init=False, eq=False, repr=False)

    @classmethod
    def load(
        cls, source: str | os.PathLike[str] = DEFAULT_PROFILE, *, profile: str | None = None
    ) -> Config:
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
        return _with_provenance(config, Provenance(tuple(files), replaces_lxml))

    def override(self, **changes: Any) -> Config:
        """A copy with each value that was given, checked as in a file.

        `None` and `()` mean not given; an empty list is a value.
        """
        given = {key: value for key, value in changes.items() if value not in (None, ())}
        if not given:
            return self
        current = attrs.asdict(self, recurse=False)
        del current["_provenance"]
        config = structure(current | given | _spliced_lists(current, given), type(self))
        replaces_lxml = self._provenance.replaces_lxml and "parser" not in given
        return _with_provenance(config, attrs.evolve(self._provenance, replaces_lxml=replaces_lxml))


def _with_provenance(config: Config, provenance: Provenance) -> Config:
    # The field is no key of a file, so it is no argument of the class either.
    object.__setattr__(config, "_provenance", provenance)
    return config


def replaces_lxml(config: Config) -> bool:
    """Whether nobody chose the parser, and selectolax only stands in for an outdated lxml."""
    return config._provenance.replaces_lxml


@contextmanager
def naming_files(config: Config) -> Iterator[None]:
    """Put the name of the file at fault before a `ConfigError` about one of its keys."""
    try:
        yield
    except ConfigError as error:
        if file := config._provenance.file_at_fault(str(error), config):
            raise ConfigError(f"{file}: {error}") from None
        raise


def is_profile(source: object) -> bool:
    return source in _PROFILE_NAMES


def _read_chain(source: str | os.PathLike[str]) -> list[ConfigFile]:
    """The table of a file and of each that it extends, down to a built-in profile."""
    files: list[ConfigFile] = []
    seen: list[Path] = []
    while not is_profile(source):
        try:
            path = _locate(source, seen[-1].parent if seen else Path())
            if any(path.exists() and path.samefile(other) for other in seen):
                raise ConfigError(f"{path} would extend itself")
            files.append(ConfigFile(str(path), _read_file(path)))
        except ConfigError as error:
            raise ConfigError(f"{seen[-1]}: extends: {error}" if seen else str(error)) from None
        seen.append(path)
        source = files[-1].table.get("extends", DEFAULT_PROFILE)
    table = read_toml(_PROFILES / f"{source}.toml", _PATH_KEYS) | {"extends": source}
    return [*files, ConfigFile(str(source), table)]


def _locate(source: str | os.PathLike[str], folder: Path) -> Path:
    path = folder / os.path.expanduser(source)  # noqa: PTH111 (Path's raises for an unknown user)
    if isinstance(source, str) and not _PART_OF_PATH.search(source) and not path.is_file():
        raise ConfigError(f"unknown profile {source!r}; {nearest(source, _PROFILE_NAMES)}")
    return path


def _read_file(path: Path) -> dict[str, Any]:
    table = read_toml(path, _PATH_KEYS)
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
    if "batch" in table:
        table["batch"] = BatchSettings.anchor(table["batch"], path.parent)
    return table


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
