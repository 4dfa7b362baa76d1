"""Class names that mean the same on most sites, whose style sheets a snapshot seldom holds."""

from __future__ import annotations

from functools import lru_cache

from smallprint.base import lazy_pattern
from smallprint.page._declarations import Fact

# Tailwind, Bootstrap, Bulma, Foundation, UIkit, WordPress, Drupal, Webflow and their like.
_NAMES = {
    Fact("display", "block"): "block d-block is-block display-block display--block u-block",
    Fact("display", "flex"): "flex d-flex is-flex display-flex u-flex uk-flex",
    Fact("display", "inline-flex"): "inline-flex d-inline-flex is-inline-flex",
    Fact("display", "grid"): "grid inline-grid d-grid",
    Fact("display", "inline"): "inline inline-block d-inline d-inline-block",
    Fact("display", "none"): """hidden hide d-none is-hidden u-hidden u-hide uk-hidden display-none
        w-hidden w-condition-invisible w-form-done w-form-fail aok-hidden a-hidden ng-hide
        layui-hide""",
    # SingleFile gives it to whatever the browser did not show when the page was saved.
    Fact("display", "none", True): "sf-hidden",
    Fact("invisible", True): "invisible is-invisible",
    Fact("offscreen", True): """sr-only visually-hidden visuallyhidden screen-reader-text
        screen-reader-only show-for-sr is-sr-only element-invisible offscreen a-offscreen
        aok-offscreen a11y clipped assistive-text blind sr-text v-visible-sr""",
    Fact("column", True): "flex-col flex-column flex-col-reverse",
    Fact("floats", True): "float-left float-right float-start float-end pull-left pull-right",
    Fact("positioned", True): "absolute position-absolute",
    Fact("bold", True): """bold font-bold font-semibold font-extrabold font-black fw-bold fw-bolder
        fw-semibold font-weight-bold text-bold has-text-weight-bold a-text-bold""",
    Fact("bold", False): "font-normal font-light fw-normal font-weight-normal",
    Fact("italic", True): "italic fst-italic font-italic is-italic text-italic a-text-italic",
    Fact("struck", True): "strike striked struck",
    Fact("script", "sup"): "sup superscript align-super",
    Fact("script", "sub"): "subscript align-sub",
}
_FACTS = {name: fact for fact, names in _NAMES.items() for name in names.split()}
_ORDER = {fact: index for index, fact in enumerate(_NAMES)}
_CONCEALING = frozenset(
    name
    for name, fact in _FACTS.items()
    if fact.name in ("invisible", "offscreen") or fact.value == "none"
)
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
_OFFSCREEN_HINTS = ("isually", "r-only", "rOnly", "r_only", "n-reader", "nReader")
_LONGEST_NAME = 80
_SOMETIMES_SHOWN = Fact("sometimes_shown", True)


def concealing_names(classes: str) -> set[str]:
    """Names that take an element out of sight: the usual ones, and any more among `classes`."""
    names, classes = set(_CONCEALING), classes + " "
    for hint in _OFFSCREEN_HINTS:
        end = 0
        while (found := classes.find(hint, end)) >= 0:
            end = classes.index(" ", found)
            name = classes[classes.rfind(" ", 0, found) + 1 : end].strip()
            if _fact(name) == Fact("offscreen", True):
                names.add(name)
    return names


@lru_cache(maxsize=8192)
def class_facts(classes: str) -> tuple[Fact, ...]:
    """What a `class` attribute says by its names alone. Of two that differ, the later wins."""
    facts = [fact for fact in map(_fact, classes.split()) if fact]
    if len(facts) > 1:
        facts.sort(key=lambda fact: _ORDER.get(fact, 0))
    return tuple(facts)


@lru_cache(maxsize=8192)
def _fact(name: str) -> Fact | None:
    if name in _FACTS or len(name) > _LONGEST_NAME:
        return _FACTS.get(name)
    name = name.lower()
    # Most names are new on each page, so a pattern is tried only after a hint of it.
    if ":" in name or name.startswith("d-") or "show" in name or "visible" in name:
        return _SOMETIMES_SHOWN if _SHOWS.fullmatch(name) else None
    if "thr" in name or "strike" in name or "price" in name or "crossed" in name:
        return Fact("struck", True) if _STRUCK.fullmatch(name) else None
    if "visually" in name or "only" in name or "reader" in name:
        return Fact("offscreen", True) if _OFFSCREEN.fullmatch(name) else None
    return Fact("spaced", True) if name[0] in "mp" and _SPACED.match(name) else None
