"""The passwords, tokens and signatures in a page's address, which nothing may record."""

import re
from collections.abc import Iterable
from urllib.parse import quote, unquote

from smallprint.base._patterns import lazy_pattern
from smallprint.base._urls import web_address

_USER = lazy_pattern(r"(\s*(?:https?:[/\\]*|(?:[a-z][\w+.-]*:)?//))([^/\\?#]*@)", re.IGNORECASE)
# People leave out the scheme, or type a password with a `/`, `?` or `#` in it.
_MISTYPED_USER = lazy_pattern(r"(\s*(?:https?://)?)([^/\\?#:\[]*:(?![/\\]|\d+/).*@)", re.IGNORECASE)
_PARAMETER = lazy_pattern(r"(?<=[?&#])([^=?&#;/]+)=([^&#]+)")
_PATH_PARAMETER = lazy_pattern(r"(?<=;)([^=?&#;/]+)=([^?&#;/]+)")
_SECRET_NAME = lazy_pattern(
    r"(?<!page)(?<!page[-_])token\d*$|secret(?![a-z])|passw(?:or)?d|passcode"
    r"|(?:signature|credentials?)$|(?:api|access|auth|private|secret|subscription)[-_]?key"
    r"|sess(?:ion)?[-_]?id"
    r"|(?<![a-z])(?:pwd|sig|hmac|jwt|otp|auth|authorization|samlresponse)$"
)
# These also name ordinary things, such as a product, so the value must look random too.
_DOUBTFUL_NAME = lazy_pattern(r"(?:key|ticket|(?<![a-z_-])(?:code|sid|session|pass|sign))$")
_RANDOM_VALUE = lazy_pattern(r"(?=\D*\d)(?=[^a-zA-Z]*[a-zA-Z])\S{16,}$")
_WEB_TOKEN = lazy_pattern(r"eyJ[\w-]+\.eyJ[\w-]+\.")
# A segment of a path has no name. It is a secret if it has a known token's form, or if it looks
# random and follows words that say what it is for.
_SECRET_SEGMENT = lazy_pattern(
    r"""(?x)(?<=/)(?:eyJ[\w-]+\.eyJ[\w-]+\.[\w-]* | bot\d{6,}:[\w-]{30,} | \(S\([a-z0-5]{24}\)\)
    | (?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_live_)(?=[\w-]*\d)[\w-]{20,})(?![^/;])"""
)
_AFTER_A_PURPOSE = lazy_pattern(
    r"""(?ix)/(?:(?:reset|forgot|recover|set)[-_/]?passw(?:or)?d | passwords?[-_/]?reset
    | (?:verify|confirm)[-_/]?(?:e-?mail|account) | e-?mail[-_/]?(?:verif|confirm)\w*
    | (?:access|auth|api|login|reset)[-_]?(?:token|key) | magic[-_]?link | unsubscribe
    )/(?:[^/]+/)??((?=[^/]*\d)(?=[^/]*[a-z\d]{12}|[\da-f-]{36})[\w%=.~+-]{16,})(?![^/;])"""
)
_LONG_SEGMENT = lazy_pattern(r"/[^/]{16}")
_REMOVED = "REDACTED"
# A login page's address may hold the address to return to, which may hold another.
_DEEPEST_ADDRESS = 3


def clean_address(url: str) -> str:
    """A page's address without user information, tokens in its path or secret parameters' values.

    The rest stays as written, so `https://a:b@c/?token=d&e=f` becomes `https://c/?token=&e=f`.
    """
    return clean_parameters(_split_user(url)[0])


def clean_parameters(url: str) -> str:
    """An address without tokens in its path or the values of secret parameters."""
    return _without_values(url, [])


def conceal_user(href: str) -> str:
    """A link as written, but with a placeholder for any user name and password."""
    return _USER.sub(rf"\1{_REMOVED}@", href, 1) if "@" in href and _USER.match(href) else href


def secrets_of(url: str) -> list[tuple[str, str]]:
    """Each part that `clean_address` changes, as it was and as it becomes."""
    rest, user = _split_user(url)
    changes = [(f"//{user}", "//")] if user else []
    _without_values(rest, changes)
    return changes


def remove_secrets(text: str, secrets: Iterable[tuple[str, str]]) -> str:
    """A page without these secrets. Browsers copy them into links when they save it."""
    for secret, cleaned in secrets:
        spellings = {quote(secret, safe=""): quote(cleaned, safe=""), secret: cleaned}
        for old, new in spellings.items():
            # `sig=a` is no secret of `sig=abc`.
            pattern = re.escape(old) + (r"(?![\w-])" if old[-1].isalnum() and "=" in secret else "")
            text = new.join(re.split(pattern, text)) if old in text else text
    return text


def _split_user(url: str) -> tuple[str, str]:
    """The address without its user information, and that information with its `@`."""
    if "@" not in url:
        return url, ""
    found = _USER.match(url) or (None if web_address(url) else _MISTYPED_USER.match(url))
    return (found[1] + url[found.end() :], found[2]) if found else (url, "")


def _without_values(url: str, changes: list[tuple[str, str]], depth: int = 0) -> str:
    def cleaned(parameter: re.Match[str]) -> str:
        name, value = parameter.groups()
        if _is_secret(unquote(name).lower(), value):
            changes.append((parameter[0], f"{name}="))
            return f"{name}="
        inner = unquote(value)
        if depth < _DEEPEST_ADDRESS and ("?" in inner or "/" in inner):
            rest = _split_user(inner)[0] if "://" in inner else inner
            if (clean := _without_values(rest, changes, depth + 1)) != inner:
                return f"{name}={quote(clean, safe='')}"
        return parameter[0]

    url = _without_segments(url, changes)
    return _PATH_PARAMETER.sub(cleaned, _PARAMETER.sub(cleaned, url)) if "=" in url else url


def _without_segments(url: str, changes: list[tuple[str, str]]) -> str:
    path = url.partition("?")[0].partition("#")[0]
    # Few paths have a segment that is long enough, and the patterns are slow to compile.
    if not _LONG_SEGMENT.search(path):
        return url
    rest = url[len(path) :]
    for secret in _SECRET_SEGMENT.findall(path) + _AFTER_A_PURPOSE.findall(path):
        changes.append((secret, _REMOVED))
        path = path.replace(secret, _REMOVED)
    return path + rest


def _is_secret(name: str, value: str) -> bool:
    if _SECRET_NAME.search(name) or _WEB_TOKEN.match(value):
        return True
    return bool(_DOUBTFUL_NAME.search(name) and _RANDOM_VALUE.match(unquote(value)))
