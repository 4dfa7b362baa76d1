"""What an icon means, by the names and drawings of the common icon sets."""

from __future__ import annotations

from functools import lru_cache

from smallprint import lazy_pattern

TICK, CROSS, DASH = "✓", "✗", "–"


def _signs(ticks: str, crosses: str, dashes: str = "") -> dict[str, str]:
    lists = ((ticks, TICK), (crosses, CROSS), (dashes, DASH))
    return {name.strip(): sign for names, sign in lists for name in names.split(",") if names}


# A label says the whole thing: `aria-label`, `alt`, or an SVG's `title`.
_LABELS = _signs(
    """yes, included, available, supported, true, check, checked, checkmark, check mark, tick,
    ja, oui, sí, 是, 有, 支持, 包含, ✓, ✔""",
    """no, not included, excluded, unavailable, not available, not supported, unsupported, false,
    cross, x, x mark, cross mark, nein, non, 否, 无, 不支持, 不包含, ✗, ✘, ✕""",
)
# These mean the same at the end of any name.
_PLAIN_WORDS = _signs(
    "check, checkmark, tick, tickmark, included, duihao, dagou, gou, zhengque",
    "cross, xmark, crossmark, excluded, unavailable, uncheck, chahao, cuowu",
)
# These need a word such as `icon` beside them, or a table's cell around them.
_ICON_WORDS = _signs(
    "yes, ok, done, checked, true, available, correct",
    "no, x, times, close, cancel, clear, remove, ban, false, unchecked, wrong, guanbi",
    "minus, dash",
)
_ICON_SETS = frozenset(
    """icon icons ico iconfont fa fas far bi mdi ri ti ph bx bxs la pi uil ion lucide feather tabler
    octicon glyphicon dashicons eicon heroicon heroicons svg material anticon""".split()
)
_DECORATION = _ICON_SETS | frozenset(
    """circle circled square round rounded outline outlined solid fill filled line bold thin light
    regular alt o sm md lg small large big mini px mark green red grey gray blue white black dark
    normal simple default primary inv img image png gif webp new
    el van layui ivu weui arco uni""".split()
)
# With one of these, a tick is a detail of another picture.
_THINGS = frozenset(
    "calendar shield user file folder clipboard cart bag envelope money spell form".split()
)
_NEGATIONS = frozenset({"no", "not", "non", "un"})
# What a style sheet writes. The private characters are Font Awesome's.
GLYPHS = dict.fromkeys("✓✔✅\uf00c\uf058", TICK) | dict.fromkeys("✗✘✕✖❌×\uf00d\uf057", CROSS)
# A Material icon is a word that its font draws as a picture.
LIGATURE_CLASSES = ("material-icons", "material-symbols")
LIGATURES = {"star": "★", "star_border": "☆", "star_outline": "☆", "star_half": "½"}
_WORD = lazy_pattern(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SEGMENTS = lazy_pattern(r"\s+|__|--")
_HASH_OR_SIZE = lazy_pattern(r"(?<![a-zA-Z0-9])(?:[0-9a-f]{6,}|\d+x\d*)(?![a-zA-Z0-9])")
_SIGN_WORDS = frozenset({*_PLAIN_WORDS, *_ICON_WORDS})
_LONGEST_NAMES = 200


def sign_of_label(label: str) -> str | None:
    return _LABELS.get(" ".join(label.lower().split()).removesuffix(" icon"))


@lru_cache(maxsize=2048)
def sign_of_name(names: str, is_icon: bool) -> str | None:
    """The sign for classes, a file's stem or a symbol's id. `is_icon` if it is surely one."""
    names = names[:_LONGEST_NAMES]
    all_words = " ".join(_WORD.findall(names)).lower().split()
    if _SIGN_WORDS.isdisjoint(all_words):
        return None
    found, is_icon = None, is_icon or not _ICON_SETS.isdisjoint(all_words)
    for segment in _SEGMENTS.split(_HASH_OR_SIZE.sub("", names)):
        words = [word.lower() for word in _WORD.findall(segment)]
        *qualifiers, last = [word for word in words if word not in _DECORATION] or [""]
        negated = bool(qualifiers) and qualifiers[-1] in _NEGATIONS
        sign = _PLAIN_WORDS.get(last) if _THINGS.isdisjoint(qualifiers) else None
        if sign is None and is_icon and len(qualifiers) == negated:
            sign = _ICON_WORDS.get(last)
        # Of `check check--no`, the modifier has the last word.
        found = (CROSS if negated and sign else sign) or found
        if found == CROSS:
            break
    return found
