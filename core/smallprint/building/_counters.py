"""The markers of lists that count in letters, Roman numbers or Chinese, as CSS defines them."""

from __future__ import annotations

from string import ascii_lowercase

from smallprint.building._context import BuildContext
from smallprint.markup import ItemRole
from smallprint.page import collapse

_TYPES = {"a": "lower-alpha", "A": "upper-alpha", "i": "lower-roman", "I": "upper-roman"}
_ALPHABETS = {
    "alpha": ascii_lowercase,
    "latin": ascii_lowercase,
    "greek": "αβγδεζηθικλμνξοπρστυφχψω",
}
_CHINESE_SERIES = {
    "cjk-heavenly-stem": "甲乙丙丁戊己庚辛壬癸",
    "cjk-earthly-branch": "子丑寅卯辰巳午未申酉戌亥",
}
_CHINESE_NUMBERS = ("cjk-ideographic", "cjk-decimal", "-chinese-informal", "japanese-informal")
_CHINESE_DIGITS = "〇一二三四五六七八九"
_ROMAN_DIGITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN_PLACES = ("mmm", "cdm", "xlc", "ivx")  # the letters for 1, 5 and 10 in each decimal place
_LARGEST_ROMAN = 3999


def item_marker(context: BuildContext, item: int, holder: int, number: int | None) -> str | None:
    """A marker such as `b. ` or `二、`, or `None` for an item with digits or a bullet."""
    role = context.roles.get(item)
    if isinstance(role, ItemRole) and role.marker:
        return f"{collapse(role.marker)} "
    if number is None:
        return None
    style = context.page.computed_style(item, "list-style-type") or ""
    if style in ("none", "decimal"):
        # A page that draws its own markers turns the browser's off, but `type` still names them.
        written = context.page.attribute(item, "type") or context.page.attribute(holder, "type")
        guess = role.counter if isinstance(role, ItemRole) else None
        style = (style == "none" and _TYPES.get(written or "")) or guess or ""
    return _spell(number, style)


def is_counted(context: BuildContext, holder: int) -> bool:
    """Whether a list is an `ol`, or CSS gives its first item a letter or the like."""
    if context.tags[holder] == "ol" or context.page.nodes.tags[holder] == "ol":
        return context.tags[holder] == "ol"
    first = next(context.outermost(holder, {"li"}), holder)
    return _spell(1, context.page.computed_style(first, "list-style-type") or "") is not None


def _spell(number: int, style: str) -> str | None:
    case, _, system = style.partition("-")
    if number < 1 or not system:
        return None
    if style in _CHINESE_SERIES and number <= len(_CHINESE_SERIES[style]):
        return f"{_CHINESE_SERIES[style][number - 1]}、"
    if style.endswith(_CHINESE_NUMBERS) and number < 100:
        tens, units = _CHINESE_DIGITS[number // 10], _CHINESE_DIGITS[number % 10]
        spelled = tens + units if style == "cjk-decimal" else f"{tens}十{units}".rstrip("〇")
        return f"{units if number < 10 else spelled.replace('一十', '十')}、"
    text = ""
    if system == "roman" and number <= _LARGEST_ROMAN:
        for digit, letters in zip(f"{number:04}", _ROMAN_PLACES, strict=True):
            text += _ROMAN_DIGITS[int(digit)].translate(str.maketrans("ivx", letters))
    while number and (alphabet := _ALPHABETS.get(system)):
        number, place = divmod(number - 1, len(alphabet))
        text = alphabet[place] + text
    return f"{text.upper() if case == 'upper' else text}. " if text else None
