"""Class names that mean the same on most sites, whose style sheets a snapshot seldom holds."""

from __future__ import annotations

from functools import lru_cache

from smallprint.base import lazy_pattern
from smallprint.page._declarations import Fact
from smallprint.page._views import OPENED, WIDE

# Tailwind, Bootstrap, Bulma, Foundation, UIkit, WordPress, Drupal, Webflow and their like.
_NAMES = {
    Fact("display", "block"): "block d-block is-block display-block display--block u-block",
    Fact("display", "flex"): "flex d-flex is-flex display-flex u-flex uk-flex",
    Fact("display", "inline-flex"): "inline-flex d-inline-flex is-inline-flex",
    Fact("display", "grid"): "grid inline-grid d-grid",
    Fact("display", False): "inline inline-block d-inline d-inline-block",
    Fact("undisplayed", True): """hidden hide d-none is-hidden u-hidden u-hide uk-hidden
        display-none w-hidden w-condition-invisible w-form-done w-form-fail aok-hidden a-hidden
        ng-hide layui-hide""",
    # SingleFile gives it to whatever the browser did not show when the page was saved.
    Fact("undisplayed", True, important=True): "sf-hidden",
    Fact("invisible", True): "invisible is-invisible",
    Fact("offscreen", True): """sr-only visually-hidden visuallyhidden screen-reader-text
        screen-reader-only show-for-sr is-sr-only element-invisible offscreen a-offscreen
        aok-offscreen a11y clipped assistive-text blind sr-text v-visible-sr""",
    Fact("white-space", "pre-wrap"): "whitespace-pre whitespace-pre-wrap whitespace-break-spaces",
    Fact("white-space", "pre-line"): "whitespace-pre-line",
    Fact("column", True): "flex-col flex-column flex-col-reverse",
    Fact("floats", True): "float-left float-right float-start float-end pull-left pull-right",
    Fact("positioned", True): "absolute position-absolute",
    Fact("bold", True): """bold font-bold font-semibold font-extrabold font-black fw-bold fw-bolder
        fw-semibold font-weight-bold text-bold has-text-weight-bold a-text-bold""",
    Fact("bold", False): "font-normal font-light fw-normal font-weight-normal",
    Fact("italic", True): "italic fst-italic font-italic is-italic text-italic a-text-italic",
    Fact("guessed_struck", True): "strike striked struck",
    Fact("script", "sup"): "sup superscript align-super",
    Fact("script", "sub"): "subscript align-sub",
}
_FACTS = {name: fact for fact, names in _NAMES.items() for name in names.split()}
_ORDER = {fact: index for index, fact in enumerate(_NAMES)}
# Sites add a prefix or a hash of their own to these.
_OFFSCREEN = lazy_pattern(
    r".*(?:visually[-_]?hidden|sr[-_]?only|screen-?reader-?(?:only|text))(?:__.*)?"
)
_STRUCK = lazy_pattern(
    r"(?!.*(?:\b|_)(?:no|not|has|with)[-_])(?:.*[-_])?"
    r"(?:(?:strike|line)[-_]?(?:through|thru)(?:[-_]?price)?|text-strike|crossed[-_]?out"
    r"|(?:old|was|strike|compare[-_]?at)[-_]?price|price[-_]*(?:old|was|strike|compare(?:-at)?))"
    r"(?:__(?=[a-z]*\d).*)?"
)
_SPACED = lazy_pattern(r"[mp][lrxse]-(?:[1-9]|0\.5|auto)")
# Shown at some width or in some state, as in `hidden md:block` and `d-none d-lg-flex`.
_SHOWS = lazy_pattern(
    r".+:!?(?:[a-z]+-)?(?:block|flex|grid|inline|table|contents|visible|list-item)(?:-[a-z]+)?!?"
    r"|d-(?:sm|md|lg|xl|xxl)-(?!none).+|(?:show|visible)-.+|.+-(?:show|visible)"
)
_PHONE_ONLY = lazy_pattern(
    r"(?:sm|md|lg|xl):hidden|d-(?:sm|md|lg|xl)-none|visible-xs|hidden-(?:lg|md-up)"
    r"|(?:is-)?hid(?:e|den)-+(?:on-)?desktop|show-+(?:on-)?mobile|mobile-only|only-mobile"
)
# Every name that takes an element out of sight has one of these in it.
CONCEALING_HINTS = """hid none invisible offscreen only reader mobile e-xs a11y clipped assistive
    blind sr-t -sr w-form-""".split()
_LONGEST_NAME = 80
_HIDDEN_WHEN_WIDE = (Fact("undisplayed", True, views=WIDE),)
# Which width or state shows it is not worked out. It is enough that the element is not hidden.
_SOMETIMES_SHOWN = (Fact("undisplayed", False, views=OPENED), Fact("invisible", None, views=OPENED))


def conceals(classes: str) -> bool:
    """Whether a `class` attribute has a name that takes its element out of sight."""
    facts = class_facts(classes)
    return any(f.value and f.name in ("undisplayed", "invisible", "offscreen") for f in facts)


def class_facts(classes: str) -> tuple[Fact, ...]:
    """What a `class` attribute says by its names alone. Of two that differ, the later wins."""
    facts = [fact for found in map(_facts, classes.split()) if found for fact in found]
    if len(facts) > 1:
        facts.sort(key=lambda fact: _ORDER.get(fact, len(_ORDER)))
    return tuple(facts)


@lru_cache(maxsize=1024)
def _facts(name: str) -> tuple[Fact, ...]:
    if name in _FACTS or len(name) > _LONGEST_NAME:
        return (_FACTS[name],) if name in _FACTS else ()
    name = name.lower()
    # Most names are new on each page, so a pattern is tried only after a hint of it.
    is_for_a_width = "hid" in name or "none" in name or "mobile" in name or "xs" in name
    if is_for_a_width and _PHONE_ONLY.fullmatch(name):
        return _HIDDEN_WHEN_WIDE
    if ":" in name or name.startswith("d-") or "show" in name or "visible" in name:
        return _SOMETIMES_SHOWN if _SHOWS.fullmatch(name) else ()
    if "thr" in name or "strike" in name or "price" in name or "crossed" in name:
        return (Fact("guessed_struck", True),) if _STRUCK.fullmatch(name) else ()
    if "visually" in name or "only" in name or "reader" in name:
        return (Fact("offscreen", True),) if _OFFSCREEN.fullmatch(name) else ()
    return (Fact("spaced", True),) if name[0] in "mp" and _SPACED.match(name) else ()
