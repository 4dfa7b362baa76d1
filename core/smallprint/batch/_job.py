"""What all the workers of a batch are told."""

from __future__ import annotations

import hashlib
import os

import attrs

from smallprint.base import lazy_pattern
from smallprint.config import BatchSettings, Config
from smallprint.pipeline import Pipeline

_UNSAFE = lazy_pattern(r"[^\w.-]")


@attrs.frozen(kw_only=True)
class Job:
    config: Config
    versions: dict[str, str]
    suffixes: dict[str, str]
    """How the files of each exit end."""
    out: str | None
    identity: bytes = attrs.field(factory=lambda: os.urandom(16))

    @classmethod
    def of(cls, config: Config, out: str | None = None) -> Job:
        """Raises `ConfigError` now for what every worker would refuse later."""
        pipeline = Pipeline(config)
        return cls(
            config=config, versions=dict(pipeline.versions), suffixes=_suffixes(pipeline), out=out
        )

    def fingerprint(self) -> str:
        """A digest of everything but the input that decides a page's output."""
        config = attrs.evolve(self.config, batch=BatchSettings())
        return digest(config, sorted(self.versions.items()), self.suffixes)


def digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:32]


def _suffixes(pipeline: Pipeline) -> dict[str, str]:
    """Where exits share a suffix, the first by name keeps it and the others add their names."""
    chosen: dict[str, str] = {}
    for name in sorted(set(pipeline.config.exits)):
        label = "." + _UNSAFE.sub("-", name)
        declared = getattr(pipeline.exit(name), "suffix", None)
        suffix = "." + _UNSAFE.sub("-", str(declared)).lstrip(".") if declared else f"{label}.txt"
        while suffix.casefold() in map(str.casefold, chosen.values()):
            suffix = label + suffix
        chosen[name] = suffix
    return {name: chosen[name] for name in pipeline.config.exits}
