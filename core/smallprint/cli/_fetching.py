"""URLs as a command's pages. Each is saved first, and the command then reads the file."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from smallprint.base import ConfigError, InputError, LimitError, is_url
from smallprint.cli._output import say
from smallprint.pipeline import Pipeline


def add_fetch_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("for a URL").add_argument
    add("--render", action="store_true", help="run the page's scripts in Chromium first")
    add(
        "--allow-private",
        action="store_true",
        help="let the page lead to any private address, such as an intranet's",
    )


def as_files(
    names: Sequence[str], arguments: argparse.Namespace, pipeline: Pipeline, *, images: bool = False
) -> list[str]:
    """The names, with the path of a new snapshot in place of each URL."""
    urls, paths = list(dict.fromkeys(filter(is_url, names))), {}
    for url, saved in save_each(urls, arguments, pipeline, images=images):
        if not isinstance(saved, Path):
            raise saved
        paths[url] = str(saved)
    return [paths.get(name, name) for name in names]


def save_each(
    urls: Sequence[str],
    arguments: argparse.Namespace,
    pipeline: Pipeline,
    *,
    images: bool = False,
    folder: Path | None = None,
    file: Path | None = None,
) -> Iterator[tuple[str, Path | InputError | LimitError]]:
    """Each URL with its snapshot's path, or with the reason that it has none."""
    if not urls:
        if arguments.render:
            raise ConfigError("--render goes with a URL; a saved page's scripts are never run")
        return
    # A run on a file must not pay for these imports.
    from tqdm import tqdm

    from smallprint.fetching import Fetcher

    is_several = len(urls) > 1
    fetcher = Fetcher(
        pipeline, images, arguments.render, arguments.allow_private, typed=True, polite=is_several
    )
    is_shown = is_several and sys.stderr.isatty()
    with tqdm(
        urls, unit=" pages", leave=False, mininterval=0, miniters=1, disable=not is_shown
    ) as progress:
        for url in progress:
            try:
                snapshot = fetcher.save(url, folder=folder, file=file)
            except (InputError, LimitError) as error:
                progress.clear()
                yield url, error
                continue
            assert snapshot.path
            progress.clear()
            say(f"saved {snapshot.path}")
            for resource in snapshot.missing:
                say(f"warning: not saved: {resource}")
            yield url, snapshot.path
