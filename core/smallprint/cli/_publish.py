"""`smallprint publish NAME PAGE`. Each option of a publisher is one of its flags."""

import argparse
import inspect

from smallprint.cli._extract import summarise
from smallprint.cli._fetching import add_fetch_arguments, as_files
from smallprint.cli._input import add_page_arguments, extract_file, load_pipeline
from smallprint.cli._options import add_option_flags, literal_help, option_values
from smallprint.cli._output import DONE, HELD, printable, say, write_result
from smallprint.hooks import Registry


def add_arguments(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(dest="publisher", metavar="PUBLISHER", required=True)
    for offer in Registry().offers:
        if offer.kind == "publisher":
            name = f"{offer.package}:{offer.name}" if offer.name in commands.choices else offer.name
            summary = inspect.cleandoc(offer.cls.__doc__ or "").partition("\n")[0]
            command = commands.add_parser(name, help=literal_help(summary), description=summary)
            command.add_argument(
                "file", metavar="PAGE", help="a URL, a saved page, or - for standard input"
            )
            add_page_arguments(command)
            add_fetch_arguments(command)
            add_option_flags(command, offer)


def run(arguments: argparse.Namespace) -> int:
    pipeline, options = load_pipeline(arguments), option_values(arguments)
    publisher = pipeline.publisher(arguments.publisher, **options)
    # A publisher that stores pictures says so with an option of this name.
    images = getattr(publisher, "images", False) is True
    (file,) = as_files([arguments.file], arguments, pipeline, images=images)
    result = extract_file(file, arguments, pipeline)
    say(summarise(result))
    if result.held:
        say("nothing was published")
        return HELD
    place = result.publish(arguments.publisher, progress=say, **options)
    write_result(f"{printable(place)}\n")
    return DONE
