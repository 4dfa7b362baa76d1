"""MHTML: a page and its resources as one MIME message (RFC 2557)."""

import email
import email.errors
import email.policy
from collections import Counter
from email.message import Message
from itertools import chain
from typing import cast
from urllib.parse import unquote

from smallprint.base import (
    InputError,
    LimitError,
    Limits,
    clean_address,
    lazy_pattern,
    parse_address,
    web_address,
)
from smallprint.sources._contents import (
    BESIDE_THE_PAGE,
    MISSING_HEADER,
    Contents,
    Images,
    SavedSheet,
    SavedSheets,
    sheet_key,
)
from smallprint.sources._sniff import HTML_TYPES, image_type, without_preamble

# The parser keeps each line as an object. Browsers write lines of 76 bytes.
_BYTES_A_LINE = 20
# Chromium saves a UTF-16 page with neither a byte-order mark nor a charset.
_UTF16_STARTS = {b"<\0": "utf-16le", b"\0<": "utf-16be"}
# An editor or a mail system padded the lines, or ended them with CR alone. `email` would then take
# the encoding for an unknown one, and give the encoded text as the page.
_ALTERED_LINE_END = lazy_pattern(
    rb"Content-Transfer-Encoding: (?:quoted-printable|base64)(?:[ \t]|\r(?!\n))"
)
_UNDECODABLE = (email.errors.InvalidBase64LengthDefect, email.errors.InvalidBase64PaddingDefect)


def open_mhtml(data: bytes, limits: Limits) -> Contents:
    if max(data.count(b"\n"), data.count(b"\r")) > limits.input_bytes // _BYTES_A_LINE + 1000:
        raise LimitError(
            "the MHTML file has too many lines for its size limit (limits.input_bytes)"
        )
    if _ALTERED_LINE_END.search(data):
        data = b"\r\n".join(line.rstrip(b" \t") for line in data.splitlines())
    try:
        message = email.message_from_bytes(without_preamble(data))
        parts = [part for part in message.walk() if not part.is_multipart()]
        body = _body(message)
    except RecursionError:
        raise InputError("the MHTML file is damaged: its parts nest too deeply") from None
    unclosed = any(isinstance(d, email.errors.CloseBoundaryNotFoundDefect) for d in message.defects)
    cut = parts[-1] if unclosed and parts else None
    if not body:
        cause = "is cut short or damaged, and " if message.defects else ""
        raise InputError(f"the MHTML file {cause}holds no HTML page")
    root, *unread = body
    if root.get_content_type() not in HTML_TYPES:
        raise InputError(
            "the input is an e-mail in plain text, not HTML or MHTML;"
            " save an attached page by itself"
        )
    raw = _payload(root)
    addresses = _header(message, "snapshot-content-location"), _header(root, "content-location")
    images, sheets, damaged = _resources(
        [part for part in parts if part is not cut], addresses[1] or addresses[0]
    )
    defects = [
        f"The MHTML file has {count} damaged {kind}(s), left out."
        for kind, count in damaged.items()
    ]
    if unread:
        defects.append(f"The e-mail's body goes on in {len(unread)} more part(s), left out.")
    if root is cut or _is_damaged(root):
        defects.append("The MHTML file is cut short or damaged inside the page itself.")
    elif unclosed:
        defects.append("The MHTML file is cut short after the page: saved resources are missing.")
    charset = root.get_content_charset()
    if unmarked := _UTF16_STARTS.get(raw[:2]):
        charset = unmarked
        raw, lost = _restore_utf16(raw, charset) if _has_bare_line_ends(root) else (raw, 0)
        if lost:
            defects.append(
                f"The browser damaged {lost:,} character(s) as it saved this UTF-16 page, and each"
                " is shown as U+FFFD. Save the page as HTML instead."
            )
    return Contents(
        raw,
        next((url for url in addresses if web_address(clean_address(url))), None),
        f"text/html; charset={charset}" if charset else "text/html",
        defects=tuple(defects),
        images=images,
        style_sheets=sheets,
        missing=tuple(unquote(str(note)) for note in message.get_all(MISSING_HEADER, ())),
    )


def _has_bare_line_ends(part: Message) -> bool:
    encoded = str(part.get_payload())
    is_quoted = _header(part, "content-transfer-encoding").lower() == "quoted-printable"
    return is_quoted and "=0A" not in encoded and "=0D" not in encoded


def _restore_utf16(raw: bytes, charset: str) -> tuple[bytes, int]:
    """Chromium writes each byte 0A or 0D as a line end, even when it is half of a character.

    One byte for each restores the alignment, but not which byte it was: 上 and 不 are saved alike.
    """
    text = raw.replace(b"\r\n", b"\n").decode(charset, "replace")
    lost = {
        ord(character): "\ufffd"
        for character in set(text) - {"\n"}
        if b"\n" in character.encode(charset)
    }
    return text.translate(lost).encode(charset), sum(text.count(chr(code)) for code in lost)


def _body(part: Message) -> list[Message]:
    """The parts that a browser or a mail program shows as the text, and no attachment."""
    media_type = part.get_content_type()
    if media_type in HTML_TYPES or (media_type == "text/plain" and _payload(part).strip()):
        return [part]
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        return []
    children = cast(list[Message], part.get_payload())
    shown = (child for child in children if child.get_content_disposition() != "attachment")
    if media_type == "multipart/related":
        # The root is the part that `start` names, or else the first. Later pages are its frames.
        start = str(part.get_param("start", "")).strip("<>")
        named = [one for one in children if _header(one, "content-id").strip("<>") == start]
        return next(filter(None, map(_body, named if start and named else shown)), [])
    bodies = list(filter(None, map(_body, shown)))
    if media_type == "multipart/alternative":
        return max(bodies, key=lambda body: body[0].get_content_type() in HTML_TYPES, default=[])
    return list(chain.from_iterable(bodies))


def _resources(parts: list[Message], page_address: str) -> tuple[Images, SavedSheets, Counter[str]]:
    """The whole images and style sheets by each of their addresses, and how many are damaged."""
    page_address = parse_address(page_address, BESIDE_THE_PAGE) or BESIDE_THE_PAGE
    images: dict[str, tuple[str, bytes]] = {}
    sheets: dict[str, SavedSheet] = {}
    damaged: Counter[str] = Counter()
    for part in parts:
        media_type = part.get_content_type()
        is_sheet = media_type == "text/css"
        if media_type.startswith(("text/", "font/")) and not is_sheet:
            continue
        data = _payload(part)
        # A part has the type that the server gave, which a browser ignores for an image.
        if not is_sheet and not media_type.startswith("image/"):
            media_type = image_type(data) or ""
        location, identity = _header(part, "content-location"), _header(part, "content-id")
        written = list(filter(None, (location, identity and f"cid:{identity.strip('<>')}")))
        if media_type and _is_damaged(part):
            damaged["style sheet" if is_sheet else "image"] += 1
        elif is_sheet:
            addresses = list(filter(None, (parse_address(one, page_address) for one in written)))
            # A part lies at the address that was asked for. `Content-Base` answered for it.
            final = parse_address(_header(part, "content-base"))
            for address in addresses:
                sheet = SavedSheet(data, final or addresses[0], part.get_content_charset())
                sheets.setdefault(sheet_key(address), sheet)
        elif media_type:
            for address in filter(None, (*written, web_address(location))):
                images.setdefault(address, (media_type, data))
    return images, SavedSheets(sheets, page_address), damaged


def _payload(part: Message) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _is_damaged(part: Message) -> bool:
    """Known only once the payload has been decoded."""
    return any(isinstance(defect, _UNDECODABLE) for defect in part.defects)


def _header(part: Message, name: str) -> str:
    """A header that holds an address, which may be folded or written as encoded words."""
    for key, value in part.raw_items():
        if key.lower() == name:
            unfolded = "".join(line.strip() for line in value.splitlines())
            if unfolded.isascii() and not unfolded.startswith("=?"):
                return unfolded
            return str(email.policy.default.header_fetch_parse(name, unfolded))
    return ""
