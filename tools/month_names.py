"""Month names from the Unicode CLDR, through Babel. Run it to write the file that metadata reads:

python -m tools.month_names > core/smallprint/metadata/month_names.json
"""

from __future__ import annotations

import json
import re

from babel import Locale
from babel.core import get_cldr_version

_LOCALES = """af am ar ar_DZ ar_MA ar_SY az be bg bn bs ca cs cy da de de_AT el en en_GB eo es es_PE
    et eu fa fi fil fr ga gl gu he hi hr hu hy id is it ka kk kn lt lv mk ml mr ms nb ne nl nn no
    pa pl pt ro ru sk sl sq sr sr_Latn sv sw ta te th tr uk ur uz""".split()
# Catalan's names come with their preposition, and a name with a digit is read as a number.
_PREPOSITION = re.compile(r"^(?:de |d’)")
_ONE_WORD = re.compile(r"[^\s\d]{2,}")


def month_names() -> dict[str, dict[str, list[str]]]:
    """For each language and width, twelve strings, each with one month's forms."""
    forms: dict[str, dict[str, list[set[str]]]] = {}
    for locale in map(Locale.parse, _LOCALES):
        for width in ("wide", "abbreviated"):
            months = forms.setdefault(locale.language, {}).setdefault(
                width, [set() for _ in range(12)]
            )
            for context in ("format", "stand-alone"):
                for number, name in locale.months[context][width].items():
                    word = _PREPOSITION.sub("", name).casefold().replace(".", "")
                    months[number - 1].update(filter(_ONE_WORD.fullmatch, [word]))
    return {
        language: {width: [" ".join(sorted(m)) for m in months] for width, months in widths.items()}
        for language, widths in forms.items()
    }


if __name__ == "__main__":
    source = f"Unicode CLDR {get_cldr_version()}, © Unicode, Inc., under the Unicode License v3"
    rows = (
        f"{json.dumps(language)}: {json.dumps(widths, ensure_ascii=False)}"
        for language, widths in month_names().items()
    )
    body = ",\n".join(rows)
    print(f'{{"source": "{source}", "languages": {{\n{body}\n}}}}')
