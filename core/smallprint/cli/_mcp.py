"""`smallprint mcp --root DIR`."""

import argparse
from importlib.util import find_spec
from pathlib import Path

from smallprint.base import ConfigError, missing_extra
from smallprint.cli._input import add_config_arguments, load_config
from smallprint.cli._output import DONE, say
from smallprint.server import PAGE_BYTES, Library


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--root", metavar="DIR", required=True, help="the only folder whose pages are read")
    add(
        "--page-bytes",
        metavar="N",
        type=int,
        default=PAGE_BYTES,
        help="the most bytes in one answer (default: %(default)s)",
    )
    add("--allow-fetch", action="store_true", help="offer fetch_page, which saves in the root")
    add("--allow-private", action="store_true", help="let fetch_page reach private addresses")
    add_config_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    if find_spec("mcp") is None:
        raise missing_extra("the MCP server", "mcp")
    if arguments.allow_private and not arguments.allow_fetch:
        raise ConfigError("--allow-private goes with --allow-fetch")
    library = Library(Path(arguments.root), load_config(arguments), arguments.page_bytes)
    for problem in library.problems:
        say(f"warning: {problem}")
    from smallprint.server.tools import build_server  # imports the SDK, which is an extra

    if arguments.allow_fetch:
        library.allow_fetching(allow_private=arguments.allow_private)
    build_server(library).run()
    return DONE
