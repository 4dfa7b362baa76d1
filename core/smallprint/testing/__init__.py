"""Contract checks and helpers for plugin authors. They need no test framework.

Each check runs a component on `SAMPLES` and on any pages of yours, and raises `ContractError`.
"""

from smallprint.testing._checks import (
    check_exclusion_policy,
    check_exit,
    check_link_resolver,
    check_markup_reader,
    check_parser,
    check_plugin,
    check_publisher,
    check_scope_selector,
    check_tie_finder,
)
from smallprint.testing._harness import ContractError, parse, run
from smallprint.testing._samples import SAMPLES

__all__ = [
    "SAMPLES",
    "ContractError",
    "check_exclusion_policy",
    "check_exit",
    "check_link_resolver",
    "check_markup_reader",
    "check_parser",
    "check_plugin",
    "check_publisher",
    "check_scope_selector",
    "check_tie_finder",
    "parse",
    "run",
]
