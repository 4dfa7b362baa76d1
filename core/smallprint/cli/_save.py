"""`smallprint save URL...`."""

import argparse
import os
import sys
from pathlib import Path

from smallprint.base import ConfigError
from smallprint.cli._fetching import add_fetch_arguments, save_each
from smallprint.cli._input import add_config_arguments, load_pipeline
from smallprint.cli._output import DONE, FAILED, say, write_result


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("urls", metavar="URL", nargs="+", help="an http or https address")
    place = parser.add_mutually_exclusive_group().add_argument
    place("-o", "--output", metavar="FILE", type=Path, help="a new file, for one URL")
    place("--out", metavar="DIR", type=Path, help="a folder (default: your data folder)")
    parser.add_argument("--images", action="store_true", help="also save the content's pictures")
    add_fetch_arguments(parser)
    add_config_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    urls, file = list(dict.fromkeys(arguments.urls)), arguments.output
    if file and (len(urls) > 1 or str(file) == "-"):
        raise ConfigError("-o names one file for one URL; --out names a folder")
    if file and os.path.lexists(file):
        raise ConfigError(f"{file} exists, and a snapshot replaces nothing; choose another name")
    pipeline, failed = load_pipeline(arguments), 0
    for _, saved in save_each(
        urls, arguments, pipeline, images=arguments.images, folder=arguments.out, file=file
    ):
        if not isinstance(saved, Path):
            failed += 1
            say(f"error: {saved}")
        elif not sys.stdout.isatty():  # A terminal shows the path on standard error already.
            write_result(f"{saved}\n")
    if len(urls) > 1:
        say(f"{len(urls) - failed:,} saved and {failed:,} failed")
    return FAILED if failed else DONE
