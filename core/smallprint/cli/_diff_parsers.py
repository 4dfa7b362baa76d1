"""`smallprint diff-parsers FILE...`."""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from smallprint.base import ConfigError, InputError, LimitError, PluginError, dump_json
from smallprint.cli._input import add_page_arguments, load_pipeline, read_snapshot
from smallprint.cli._output import DONE, FAILED, printable, say, write_result
from smallprint.comparison import Difference, compare
from smallprint.pipeline import Pipeline

REPORT_VERSION = 1
_PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".mhtml", ".mht")
_MOST_OF_A_KIND = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", metavar="FILE", nargs="+", help="saved pages, or folders of them")
    add("--against", metavar="P", help="the parser to compare with --parser (default: selectolax)")
    add("--json", action="store_true", help="print every difference as JSON")
    add_page_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    first, second = _pipelines(arguments)
    counts = Counter[str]()
    entries = []
    for file in _expand(arguments.files):
        error = None
        differences: tuple[Difference, ...] = ()
        try:
            _, differences = compare(read_snapshot(file, arguments, first.config), first, second)
            verdict = "harmless" if differences else "same"
            verdict = verdict if all(each.harmless for each in differences) else "different"
        except (InputError, LimitError, PluginError) as failure:
            verdict, error = "failed", str(failure)
            say(f"error: {error}" if file in error else f"error: {file}: {error}")
        counts[verdict] += 1
        if arguments.json:
            found = list(map(_as_json, differences))
            entries.append({"file": file, "verdict": verdict, "error": error, "differences": found})
        elif differences:
            lines = (f"{file}: {verdict}", *_describe(differences))
            write_result("".join(printable(line).replace("\n", "\\n") + "\n" for line in lines))
    if arguments.json:
        parsers = [first.config.parser, second.config.parser]
        write_result(dump_json({"version": REPORT_VERSION, "parsers": parsers, "pages": entries}))
    say(
        f"{first.config.parser} against {second.config.parser}: {counts['same']:,} the same,"
        f" {counts['harmless']:,} with only harmless differences,"
        f" {counts['different']:,} different, {counts['failed']:,} failed"
    )
    return FAILED if counts["different"] or counts["failed"] else DONE


def _pipelines(arguments: argparse.Namespace) -> tuple[Pipeline, Pipeline]:
    if arguments.decisions:
        raise ConfigError("--decisions cannot be used here, since decisions belong to one parser")
    first = load_pipeline(arguments)
    name = first.config.parser
    other = arguments.against or ("lxml" if name == "selectolax" else "selectolax")
    if other == name:
        raise ConfigError(f"--parser and --against are both {name}; name two different parsers")
    return first, Pipeline(first.config.override(parser=other))


def _expand(names: Iterable[str]) -> list[str]:
    files = []
    for name in names:
        if name == "-" or not Path(name).is_dir():
            files.append(name)
        elif pages := sorted(filter(_is_page, Path(name).rglob("*"))):
            files += map(str, pages)
        else:
            raise InputError(f"{name} holds no page named *{', *'.join(_PAGE_SUFFIXES)}")
    return files


def _is_page(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith(_PAGE_SUFFIXES) and path.is_file()


def _as_json(difference: Difference) -> dict[str, object]:
    excerpts = [excerpt._asdict() for excerpt in difference.excerpts]
    return difference._asdict() | {"excerpts": excerpts, "harmless": difference.harmless}


def _describe(differences: Iterable[Difference]) -> Iterator[str]:
    counts = Counter[str]()
    for difference in differences:
        counts[difference.kind] += 1
        if counts[difference.kind] > _MOST_OF_A_KIND:
            continue
        yield f"  {difference.kind}{' (harmless)' * difference.harmless}: {difference.message}"
        width = max((len(excerpt.parser) for excerpt in difference.excerpts), default=0)
        for parser, text, before, after, xpath in difference.excerpts:
            yield f"    {parser:<{width}}  {before}⟦{text}⟧{after}"
            if xpath:
                yield f"    {'':<{width}}  at {xpath}"
    for kind, count in counts.items():
        if count > _MOST_OF_A_KIND:
            yield f"  {kind}: {count - _MOST_OF_A_KIND:,} more, which --json lists"
