"""The `smallprint` command. Results go to standard output, and all else to standard error."""

import argparse
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence

from smallprint.base import ConfigError, SmallprintError, __version__
from smallprint.cli._output import FAILED, USAGE, say

# Each command's module has `add_arguments(parser)` and `run(arguments) -> int`, and may have
# `parse_arguments(parser, words)`.
_COMMANDS = {
    "extract": "print the content of a URL or a saved page (the default command)",
    "save": "save URLs as snapshots, with their style sheets",
    "batch": "extract many pages, folders or archives",
    "publish": "write a page into Notion or an Obsidian vault",
    "locate": "trace a quote to its place in the page",
    "search": "find the parts of a page or a folder that answer a question",
    "check": "find what a summary drops or gets wrong",
    "diff": "show what changed between two snapshots of a page",
    "caveats": "list the claims and caveats of many pages",
    "verify": "check that the output formats show the same content",
    "diff-parsers": "compare what two parsers make of pages",
    "plugins": "list the installed components and their options",
    "mcp": "serve snapshots to agents over stdio",
}
_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        return _run_as_process()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        status = _dispatch(list(argv))
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes standard output again at exit, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (SmallprintError, OSError) as error:
        say(f"error: {error}")
        return USAGE if isinstance(error, ConfigError) else FAILED
    except KeyboardInterrupt:
        say("interrupted")
        return _INTERRUPTED
    return status


def _run_as_process() -> int:
    """On a small page, starting and stopping are most of the command's time."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing makes about 100,000 objects, and none of them is garbage.
    gc.set_threshold(200_000)
    try:
        return main(sys.argv[1:])
    finally:
        gc.freeze()  # Python would search them all for cycles as it exits.


def _dispatch(words: list[str]) -> int:
    named = bool(words) and words[0] in _COMMANDS
    command = words.pop(0) if named else "extract"
    if named:
        parser = argparse.ArgumentParser(f"smallprint {command}", description=_COMMANDS[command])
    else:
        parser = argparse.ArgumentParser(
            "smallprint",
            description="Turn a web page into clean content without losing the small print.",
            epilog=_overview(),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        from smallprint.page.build import describe_build

        version = f"smallprint {__version__} ({describe_build()})"
        parser.add_argument("--version", action="version", version=version)
    module = importlib.import_module(f"{__name__}._{command.replace('-', '_')}")
    module.add_arguments(parser)
    parse = getattr(module, "parse_arguments", argparse.ArgumentParser.parse_args)
    status: int = module.run(parse(parser, words))
    return status


def _overview() -> str:
    commands = "\n".join(f"  {name:<14}{summary}" for name, summary in _COMMANDS.items())
    return (
        f"commands (each has its own --help):\n{commands}\n\n"
        "exit status: 0 done, 1 failed, 2 wrong usage or configuration, 3 held for review"
    )
