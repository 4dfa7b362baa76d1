"""The hook specifications, the discovery of plugins, and the registry of components."""

from smallprint.hooks._discovery import (
    FAILURES,
    KINDS,
    OWN_PACKAGE,
    Discovery,
    Offer,
    describe_failure,
)
from smallprint.hooks._exits import ExitRegistry, installed_exits
from smallprint.hooks._registry import Component, Registry
from smallprint.hooks._specs import (
    ChunkingExit,
    ExclusionPolicy,
    Exit,
    LinkResolver,
    MarkupReader,
    Parser,
    Publisher,
    ScopeSelector,
    TieFinder,
    VerifiableExit,
)
