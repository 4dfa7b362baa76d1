"""Keeps page text as text, in GFM and in Obsidian, escaping no more than is needed."""

import re
from urllib.parse import quote

from smallprint import lazy_pattern

# Each alternative is one character, in a context where it could open or close something. Markup
# may stand at either edge of a run.
_SPECIAL = lazy_pattern(
    r"""(?=[\\`\[\]~|*_<&=%\#^:.])(?:
      [`\[\]~|]
    | \\ (?![^\W_])
    | \* (?:(?<!\ \*)|(?!\ ))
    | _ (?:(?<![^\W_]_)|(?![^\W_]))
    | < (?!=?\ |=[0-9]{1,12}\ |[^\x00-\x7f]|[0-9.]{1,12}%?(?:[\ ,)]))
    | & (?=\#?\w{1,32};)
    | = (?:(?==)|(?<===))                                   # Obsidian: a highlight
    | % (?:(?=%)|(?<=%%))                                   # Obsidian: a hidden comment
    | \# (?<![^\s*_~(\[]\#)                                 # Obsidian: a tag,
      (?=[^\s\d]|\d+[^\s\d!-,.:-@\[-^`{-~\u2000-\u206f])    # unless it is all digits
    | \^ (?<!\S\^) (?=[A-Za-z0-9-]+$)                       # Obsidian: a block identifier
    | : (?=//) (?i:(?<=http:)|(?<=https:)|(?<=ftp:))        # a link that swallows the sentence
    | \. (?i:(?<=www\.))
    )""",
    re.VERBOSE,
)
_LINE_START = lazy_pattern(
    r"""(?: \d{1,9} (?=[.)](?:\s|$))
    | (?= > | \#{1,6}(?:\s|$) | [-+*](?:\s|$) | =+\s*$ | [-:][-:\s]*$ | --- ) )""",
    re.VERBOSE,
)
_ENTITY = lazy_pattern(r"&(?=#?\w{1,32};)")
# A percent sign counts only when doubled. With one opening class, `re` can skip to a match.
_UNSAFE_IN_ADDRESS = lazy_pattern(r"[\s<>\\|`\"%](?:(?<!%)|%)")
_PARENTHESES = lazy_pattern(r"[()]")
_BALANCED = lazy_pattern(r"[^()]*(?:\([^()]*\)[^()]*)*")
_BACKTICKS = lazy_pattern(r"`+")


def escape(text: str, dollars: bool = True) -> str:
    """Escape what can open a structure anywhere in a line.

    `dollars` may be false where no second dollar sign can pair with one into math.
    """
    if _may_be_special(text):
        text = _SPECIAL.sub(_with_backslash, text)
    return text.replace("$", "\\$") if dollars else text


def _may_be_special(text: str) -> bool:
    """Most text has nothing to escape, and this is far quicker to find out."""
    before = " "
    for sign in text:
        if sign in "\\`[]~|*_<&=%#^":
            return True
        if (sign == "." and before in "wW") or (sign == "/" and before == ":"):
            return True
        before = sign
    return False


def _with_backslash(match: re.Match[str]) -> str:
    return "\\" + match[0]


def escape_line_start(line: str) -> str:
    """Escape what opens a structure only at the start of a line."""
    match = None if line[:1].isalpha() else _LINE_START.match(line)
    return f"{match[0]}\\{line[match.end() :]}" if match else line


def destination(url: str) -> str:
    """An address for the parentheses of a link or an image."""
    url = _UNSAFE_IN_ADDRESS.sub(_percent_encoded, url)
    if ("(" in url or ")" in url) and not _BALANCED.fullmatch(url):
        url = _PARENTHESES.sub(_with_backslash, url)
    # A backslash does not stop an entity here.
    return _ENTITY.sub("&amp;", url) if ";" in url else url


def _percent_encoded(match: re.Match[str]) -> str:
    return quote(match[0])


def backticks(text: str, least: int) -> str:
    """A delimiter longer than any run of backticks in the text."""
    return "`" * max(least, 1 + max(map(len, _BACKTICKS.findall(text)), default=0))


def code_span(text: str) -> str:
    # A parser strips one space from each end when both have one.
    padded = "`" in (text[0], text[-1]) or (text[0] == text[-1] == " " and not text.isspace())
    fence = backticks(text, 1)
    return f"{fence} {text} {fence}" if padded else f"{fence}{text}{fence}"
