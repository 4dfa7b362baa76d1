"""The built-in markup readers."""

import smallprint


@smallprint.hookimpl
def smallprint_markup_readers() -> dict[str, type]:
    return {}
