"""Changes as one page, which runs and loads nothing."""

from __future__ import annotations

import base64
import hashlib
import re
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files

from smallprint.changes._model import Change

_MOST_CLAIMS = 5
_TAGS = {"same": "span", "removed": "del", "added": "ins"}
_TIES = {"mark": "About", "wording": "Probably about"}
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_STRUCK = re.compile("~~([^~]+)~~")


def write_page(changes: Sequence[Change], old: str, new: str, language: str | None) -> str:
    style = files(__package__).joinpath("page.css").read_text("utf-8")
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'"
    count = f"{len(changes) or 'No'} change{'' if len(changes) == 1 else 's'}"
    lines = (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>smallprint diff: {count}</title>\n<style>{style}</style>\n</head>\n<body>",
        f"<header><h1>{count}</h1>",
        f"<p>From <del>{_text(old)}</del> to <ins>{_text(new)}</ins></p></header>\n<main>",
        *_sections(changes, f'lang="{_text(language or "")}" dir="auto"'),
        "</main>\n</body>\n</html>\n",
    )
    return "\n".join(lines)


def _sections(changes: Sequence[Change], language: str) -> Iterator[str]:
    sections: dict[str, list[Change]] = {"Caveats": [], "Figures": [], "Other wording": []}
    for change in changes:
        title = "Figures" if change.figures else "Other wording"
        sections["Caveats" if change.place == "caveat" else title].append(change)
    for title, members in sections.items():
        if members:
            yield f"<h2>{title} <small>{len(members)}</small></h2>"
            for change in members:
                yield from _article(change, language)


def _article(change: Change, language: str) -> Iterator[str]:
    label = " ".join(filter(None, (change.action, change.kind))).capitalize()
    yield f'<article class="{change.place}"><p class="label">{label}</p>'
    if change.context:
        yield f"<h3 {language}>{_text(change.context)}</h3>"
    for claim in change.claims[:_MOST_CLAIMS]:
        words = f"<q {language}>{_words(claim.text)}</q>"
        yield f'<p class="claim">{_TIES[claim.tie]} {words}</p>'
    if len(change.claims) > _MOST_CLAIMS:
        yield f'<p class="claim">and {len(change.claims) - _MOST_CLAIMS:,} more</p>'
    pieces = (f"<{_TAGS[how]}>{_text(text)}</{_TAGS[how]}>" for how, text in change.segments())
    yield f'<p class="words" {language}>{"".join(pieces)}</p>'
    paths = dict.fromkeys(filter(None, (change.old_xpath, change.new_xpath)))
    yield f"<p><code>{_text(' → '.join(paths))}</code></p></article>"


def _text(text: str) -> str:
    return escape(_CONTROLS.sub("\ufffd", text))


def _words(text: str) -> str:
    return _STRUCK.sub(r"<s>\1</s>", _text(text))
