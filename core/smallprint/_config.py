"""Configuration. A profile is a TOML file like any user's."""

from __future__ import annotations

import os
import tomllib
from pathlib import Path
from typing import Any

import attrs

from smallprint._batch_settings import BatchSettings
from smallprint._errors import ConfigError
from smallprint._limits import Limits
from smallprint._structure import decode_text, nearest, structure

CONFIG_VERSION = 1
DEFAULT_PROFILE = "auto"
_PROFILES = Path(__file__).with_name("profiles")
_PROFILE_NAMES = ("auto", "reference")


@attrs.frozen(kw_only=True)
class Config:
    """The effective configuration. `Config.load` reads one, and `override` changes it."""

    version: int = CONFIG_VERSION
    extends: str = DEFAULT_PROFILE
    """The built-in profile at the root of this configuration."""
    parser: str = "lxml"
    scope_selectors: tuple[str, ...] = ()
    exclusion_policies: tuple[str, ...] = ()
    link_resolvers: tuple[str, ...] = ()
    exits: tuple[str, ...] = attrs.field(
        default=("markdown",), validator=attrs.validators.min_len(1)
    )
    scope: str | None = None
    exclude: tuple[str, ...] = ()
    exclude_anywhere: bool = False
    """Whether an XPath in `exclude` may match outside the scope."""
    options: dict[str, dict[str, Any]] = attrs.field(factory=dict, hash=False)
    """Each component's options, by the component's name."""
    limits: Limits = attrs.field(factory=Limits)
    batch: BatchSettings = attrs.field(factory=BatchSettings)

    @classmethod
    def load(
        cls, source: str | os.PathLike[str] = DEFAULT_PROFILE, *, profile: str | None = None
    ) -> Config:
        """Read a built-in profile by name, or a TOML file. `profile` overrides its `extends`."""
        return structure(_read_chain(_locate(source, Path()), profile, ()), cls)

    def override(self, **changes: Any) -> Config:
        """A copy with each value that was given. `None` and `()` mean not given."""
        given = {key: value for key, value in changes.items() if value not in (None, ())}
        return attrs.evolve(self, **given)


def is_profile(source: object) -> bool:
    return source in _PROFILE_NAMES


def _locate(source: str | os.PathLike[str], folder: Path) -> Path:
    if is_profile(source):
        return _PROFILES / f"{source}.toml"
    path = folder / Path(source).expanduser()
    if isinstance(source, str) and source.isidentifier() and not path.is_file():
        raise ConfigError(f"unknown profile {source!r}; {nearest(source, _PROFILE_NAMES)}")
    return path


def _read_chain(path: Path, profile: str | None, seen: tuple[Path, ...]) -> dict[str, Any]:
    if path.resolve() in seen:
        raise ConfigError(f"{path}: extends itself")
    own = _read_file(path)
    if path.parent == _PROFILES:
        return own | {"extends": path.stem}
    extends = own.pop("extends", DEFAULT_PROFILE)
    parent = _locate(profile, Path()) if profile else _locate(extends, path.parent)
    return _merge(_read_chain(parent, None, (*seen, path.resolve())), own)


def _read_file(path: Path) -> dict[str, Any]:
    try:
        text = decode_text(path.read_bytes(), str(path))
    except OSError as error:
        raise ConfigError(f"cannot read {path}: {error.strerror}") from None
    try:
        table = tomllib.loads(text)
        if isinstance(version := table.get("version"), int) and version != CONFIG_VERSION:
            raise ConfigError(
                f"version: this smallprint reads version {CONFIG_VERSION}, not {version}"
            )
        structure(table, Config)
    except (tomllib.TOMLDecodeError, ConfigError) as error:
        raise ConfigError(f"{path}: {error}") from None
    if "batch" in table:
        table["batch"] = BatchSettings.anchor(table["batch"], path.parent)
    return table


def _merge(parent: dict[str, Any], child: dict[str, Any]) -> dict[str, Any]:
    """Tables merge key by key; anything else, lists too, is replaced."""
    merged = dict(parent)
    for key, value in child.items():
        both_tables = isinstance(value, dict) and isinstance(parent.get(key), dict)
        merged[key] = _merge(parent[key], value) if both_tables else value
    return merged
