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
_SECTIONS = ("Caveats", "Figures", "Other wording", "Outside the content")
_PLACES = {"caveat": "Caveats", "outside": "Outside the content"}
_TIES = {"mark": "About", "wording": "Probably about"}
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_STRUCK = re.compile("~~([^~]+)~~")


def write_page(
    changes: Sequence[Change], summary: str, names: tuple[str, str], language: str | None
) -> str:
    old, new = names
    style = files(__package__).joinpath("page.css").read_text("utf-8")
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'"
    lines = (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>smallprint diff: {summary}</title>\n<style>{style}</style>\n</head>\n<body>",
        f"<header><h1>{summary}</h1>",
        f"<p>From <del>{_text(old)}</del> to <ins>{_text(new)}</ins></p></header>\n<main>",
        *_sections(changes, f'lang="{_text(language or "")}" dir="auto"'),
        "</main>\n</body>\n</html>\n",
    )
    return "\n".join(lines)


def _sections(changes: Sequence[Change], language: str) -> Iterator[str]:
    sections: dict[str, list[Change]] = {title: [] for title in _SECTIONS}
    for change in changes:
        title = "Figures" if change.figures else "Other wording"
        sections[_PLACES.get(change.place, title)].append(change)
    for title, members in sections.items():
        if members:
            yield f"<h2>{title} <small>{len(members)}</small></h2>"
            for change in members:
                yield from _article(change, language)


def _article(change: Change, language: str) -> Iterator[str]:
    label = " ".join(filter(None, (change.action, change.kind))).capitalize()
    yield f'<article class="{change.place}"><p class="label">{label}</p>'
    if change.context:
        yield f"<h3 {language}>{_words(change.context)}</h3>"
    for claim in change.claims[:_MOST_CLAIMS]:
        words = f"<q {language}>{_words(claim.text)}</q>"
        if claim.context not in ("", change.context):
            words += f" in <span {language}>{_words(claim.context)}</span>"
        yield f'<p class="claim">{_TIES[claim.tie]} {words}</p>'
    if len(change.claims) > _MOST_CLAIMS:
        yield f'<p class="claim">and {len(change.claims) - _MOST_CLAIMS:,} more</p>'
    yield f'<p class="words" {language}>{"".join(_pieces(change))}</p>'
    paths = dict.fromkeys(filter(None, (change.old_xpath, change.new_xpath)))
    yield f"<p><code>{_text(' → '.join(paths))}</code></p></article>"


def _pieces(change: Change) -> Iterator[str]:
    segments = change.segments()
    if any("~~" in text for _, text in segments) and change.before and change.after:
        # Edits could begin or end inside the struck words, so each wording is shown whole.
        segments = [("removed", change.before), ("added", change.after)]
    return (f"<{_TAGS[how]}>{_words(text)}</{_TAGS[how]}>" for how, text in segments)


def _text(text: str) -> str:
    return escape(_CONTROLS.sub("\ufffd", text))


def _words(text: str) -> str:
    return _STRUCK.sub(r"<s>\1</s>", _text(text))
