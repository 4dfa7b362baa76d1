"""Messages that a form or a script shows only later."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from smallprint import Decision, Line, Node, Page, Scope, lazy_pattern
from smallprint_exclusion._reading import is_quoted, names

_MESSAGE_NAME = lazy_pattern(
    r"(?<![a-z])(?:error|success|invalid|validation|form-(?:done|fail|message)|response-output"
    r"|feedback|loading|spinner)(?![a-z])"
)
_REQUIRED = lazy_pattern(
    r"\W*(?:(?:This|The) (?:field is required|is a required field)"
    r"|(?:此|该)(?:项|字段)[为是]?必填项?)\W*"
)
_FAILURE = lazy_pattern(
    r"(?i)something went wrong|there was an? (?:problem|error)|an error (?:has )?occurred"
    r"|please try again|fehler (?:ist )?aufgetreten|erreur est survenue"
    r"|could(?: not|n['’]t) be |konnten? .{0,40}nicht|(?:producido|ocurrido) un error"
    r"|出错了|[无無]法|失[败敗]|[请請](?:稍[后後])?[重再][试試]"
)
# Each of those messages has one of these, which are quicker to look for.
_CUES = "required wrong problem rror again could ehler konnte rreur 必填 错 试 試 法 失".split()
_ERROR_NAME = lazy_pattern(r"(?i)error|alert")
_FIELDS = frozenset({"input", "select", "textarea"})
_BADGE_NAME = lazy_pattern(r"(?<![a-z])badge(?![a-z])")
_PLACEHOLDER = lazy_pattern(r"\{\{[^{}]+\}\}|\[[a-z_]{3,20}\]|%[A-Z_]{3,20}%")
_FARTHEST_FIELD = 4  # nodes
_LONGEST_SHOWN = 80  # characters of a message that no saved style hides
_LONGEST_HIDDEN = 300  # characters
_LONGEST_LABEL = 40  # characters
_LARGEST_FORM = 400  # atoms; some frameworks wrap the whole page in one


def form_messages(page: Page, scope: Scope) -> Iterator[Decision]:
    """Those that seem to be shown, because a script or a style sheet is missing."""
    short = [line for line in scope.lines if len(line.text) <= _LONGEST_SHOWN]
    text = "\n".join([line.text for line in short])
    cues = [cue for cue in _CUES if cue in text]
    for line in dict.fromkeys(line for cue in cues for line in short if cue in line.text):
        if (_asks_for_a_field(page, line) or _reports_failure(page, line)) and not is_quoted(
            page, line
        ):
            yield Decision.set_aside(line, "form-message")


def is_message(hidden: Node) -> bool:
    """Whether a hidden element is a message, by its role, its name or its place in a form."""
    if len(text := hidden.text) > _LONGEST_HIDDEN:
        return False
    if hidden.get("role") in ("alert", "status") or _MESSAGE_NAME.search(names(hidden)):
        return True
    form = next((up for up in islice(hidden.ancestors(), 6) if up.tag == "form"), None)
    # A product's form also hides the prices of its variants.
    is_small = form is not None and form.end - form.start <= _LARGEST_FORM
    return is_small and not any(map(str.isdigit, text))


def is_waiting(hidden: Node) -> bool:
    """Whether a hidden element is a badge, or the words around a value that is still to come."""
    if len(text := hidden.text) > _LONGEST_SHOWN or any(map(str.isdigit, text)):
        return False
    has_gap = " " in text and any(not span.text for span in hidden.descendants("span"))
    is_label = len(text) <= _LONGEST_LABEL and (has_gap or _BADGE_NAME.search(names(hidden)))
    return bool(is_label or _PLACEHOLDER.search(text))


def _asks_for_a_field(page: Page, line: Line) -> bool:
    """A manual has the same words with no field."""
    near = page.nodes.tags[max(line.block - _FARTHEST_FIELD, 0) : line.block + _FARTHEST_FIELD]
    return not _FIELDS.isdisjoint(near) and _REQUIRED.fullmatch(line.text) is not None


def _reports_failure(page: Page, line: Line) -> bool:
    """A manual's heading or section is also named for its words, so only plain boxes count."""
    if not _FAILURE.search(line.text) or (block := page.node(line.block)).tag == "li":
        return False
    boxes = (node for node in (block, block.parent) if node and node.tag in ("p", "div"))
    return any(_ERROR_NAME.search(value) for box in boxes for value in box.attributes.values())
