"""Which addresses a page may make us connect to."""

from __future__ import annotations

from contextlib import suppress

import attrs

from smallprint.base import InputError, IPAddress, parse_ip

_THIS_MACHINE = ("127.0.0.1", "::1")
# Development servers print the last two as their address. They lead to this machine too.
_NAMES_OF_THIS_MACHINE = ("localhost", "0.0.0.0", "::")


@attrs.frozen
class Guard:
    """Admits global addresses, and the listed pairs of an address and a port."""

    exceptions: frozenset[tuple[IPAddress, int]] = frozenset()

    @classmethod
    def for_typed(cls, host: str, port: int) -> Guard:
        """The guard for a URL that a person typed. Any name but `localhost` earns no exception."""
        addresses = (host, *_THIS_MACHINE) if host in _NAMES_OF_THIS_MACHINE else (host,)
        exceptions = set()
        for address in addresses:
            with suppress(ValueError):
                exceptions.add((parse_ip(address), port))
        return cls(frozenset(exceptions))

    def check(self, address: str, port: int) -> None:
        """Raise `InputError` unless a connection to this IP address and port is allowed."""
        parsed = parse_ip(address)
        if not parsed.is_global and (parsed, port) not in self.exceptions:
            raise InputError(
                f"it leads to a private address ({address}, port {port}),"
                " which needs --allow-private, or allow_private in Python"
            )
