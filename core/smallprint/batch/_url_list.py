"""Reads a list of saved files and the addresses that they were saved from."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from w3lib.encoding import html_to_unicode

from smallprint.base import InputError, clean_address, is_url, lazy_pattern, web_address

_FILE_HEADERS = {"file", "filename", "filepath", "path", "input", "文件", "文件名", "路径"}
_URL_HEADERS = {"url", "pageurl", "sourceurl", "address", "link", "网址", "链接", "地址"}
_URL_AFTER_FILE = lazy_pattern(r"(.*?)\s(https?://\S+)", re.IGNORECASE)
_URL_BEFORE_FILE = lazy_pattern(r"(https?://\S+)\s(.*)", re.IGNORECASE)
_NO_VALUE = {"", "-", "na", "n/a", "#n/a", "nan", "none", "null", "\\n"}
_NO_DATA = lazy_pattern(r"[-:\s]*|```\w*")
# Markdown's fences, and lines of comment.
_AROUND_JSON = lazy_pattern(r"^[ \t]*(?:```|//|#).*", re.MULTILINE)
_JSON_START = lazy_pattern(r'\s*(?:\[\s*)?\{\s*"|\s*\[\s*\[')
_SAMPLE_ROWS = 200


class ListedFile(NamedTuple):
    line: int
    file: str
    url: str | None = None
    problem: str | None = None


class _Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def listed_files(data: bytes, is_file: Callable[[str], bool]) -> Iterator[ListedFile]:
    """Each row of a table or of JSON. `is_file` says whether a cell can name a saved page."""
    text = re.sub(r"\r\n?", "\n", html_to_unicode(None, data)[1])
    if not text.strip():
        raise InputError("it is empty")
    bare = _AROUND_JSON.sub("", text)
    try:
        rows = _json_rows(bare) if _JSON_START.match(bare) else _table_rows(text, is_file)
        yield from _files(rows, is_file)
    except (csv.Error, json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"cannot read it as a list of files and URLs: {error}") from None


def _files(rows: Iterator[_Row], is_file: Callable[[str], bool]) -> Iterator[ListedFile]:
    header, sample = _split_header(rows, is_file)
    file_column = _column("file", _FILE_HEADERS, header, sample, is_file)
    url_column = _column("url", _URL_HEADERS, header, sample, is_url)
    if file_column is None:
        raise InputError("it is neither a page nor a list of saved files: no row names a file")
    if url_column is None and any(any(row.cells[1:]) for row in sample):
        raise InputError("none of its columns holds URLs that start with http:// or https://")
    width = len(header) or min(
        (len(row.cells) for row in sample if row.cell(url_column)), default=1
    )
    for row in chain(sample, rows):
        file, url = row.cell(file_column), row.cell(url_column)
        is_comment = row.cells[0].startswith("#") and not is_file(row.cells[0])
        if row.cells == header or (is_comment and not is_file(file)):
            continue
        if not file:
            yield ListedFile(row.line, "", problem="it names no file")
        elif any(row.cells[width:]):
            problem = "it has more cells than the others; put quotes around one with a separator"
            yield ListedFile(row.line, file, problem=problem)
        elif url.lower() in _NO_VALUE:
            yield ListedFile(row.line, file)
        elif web_address(clean_address(url)):
            yield ListedFile(row.line, file, url)
        else:
            problem = f"{clean_address(url)!r} is not a whole http or https address"
            yield ListedFile(row.line, file, problem=problem)


def _split_header(
    rows: Iterator[_Row], is_file: Callable[[str], bool]
) -> tuple[list[str], list[_Row]]:
    """The header, if there is one, and the first rows of data. Titles above them are dropped."""
    header: list[str] = []
    for row in islice(rows, _SAMPLE_ROWS):
        names = set(map(_header_name, row.cells))
        is_header = bool(names & _FILE_HEADERS and names & _URL_HEADERS)
        if any(is_url(cell) or is_file(cell) for cell in row.cells) and not is_header:
            return header, [row, *islice(rows, _SAMPLE_ROWS)]
        if is_header:
            return row.cells, list(islice(rows, _SAMPLE_ROWS))
        if sum(map(bool, row.cells)) > 1 and not row.cells[0].startswith("#"):
            header = row.cells
    return header, []


def _column(
    what: str,
    names: set[str],
    header: Sequence[str],
    sample: Sequence[_Row],
    fits: Callable[[str], bool],
) -> int | None:
    """The column whose cells fit. Among several, the header has to say which is meant."""
    fitting = {column for row in sample for column, cell in enumerate(row.cells) if fits(cell)}
    named = {column for column, name in enumerate(header) if _header_name(name) in names}
    exact = {column for column, name in enumerate(header) if _header_name(name) == what}
    columns = exact & fitting or named & fitting or exact or fitting or named
    if len(columns) > 1:
        numbers = " and ".join(str(column + 1) for column in sorted(columns))
        raise InputError(f"columns {numbers} could each be the {what}; head the right one `{what}`")
    return min(columns, default=None)


def _header_name(cell: str) -> str:
    return "".join(filter(str.isalnum, cell.lower()))


def _table_rows(text: str, is_file: Callable[[str], bool]) -> Iterator[_Row]:
    """Divided by whichever separator sets a file and a URL apart in the most rows."""

    def pairs(separator: str) -> tuple[int, int]:
        rows = [row.cells for row in islice(_divided(text, separator), _SAMPLE_ROWS)]
        with_file = [cells for cells in rows if any(map(is_file, cells))]
        return sum(any(map(is_url, cells)) for cells in with_file), len(with_file)

    return _divided(text, max("\t,;| ", key=pairs))


def _divided(text: str, separator: str) -> Iterator[_Row]:
    lines = io.StringIO(text)
    if separator == " ":
        rows: Iterator[tuple[int, list[str]]] = enumerate(map(_around_url, lines), 1)
    else:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        rows = ((reader.line_num, cells) for cells in reader)
    for line, cells in rows:
        # Markdown's rules and fences hold no data.
        if not all(map(_NO_DATA.fullmatch, cells)):
            yield _Row(line, [cell.strip() for cell in cells])


def _around_url(line: str) -> list[str]:
    """A file's name may have spaces, and a URL has none."""
    line = line.strip()
    match = _URL_BEFORE_FILE.fullmatch(line) or _URL_AFTER_FILE.fullmatch(line)
    return [cell.strip().strip('"') for cell in (match.groups() if match else [line])]


def _json_rows(text: str) -> Iterator[_Row]:
    """From JSON Lines, an array, or one object that maps files to URLs or URLs to files."""
    items: Any
    try:
        items = json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise
        items = [_json_line(line, number) for number, line in enumerate(text.split("\n"), 1)]
    if isinstance(items, dict):
        is_record = _FILE_HEADERS & set(map(_header_name, items))
        items = [items] if is_record else [list(pair) for pair in items.items()]
    keys = list(dict.fromkeys(key for item in items if isinstance(item, dict) for key in item))
    if keys:
        yield _Row(0, keys)
    for number, item in enumerate(items, 1):
        if isinstance(item, dict):
            item = [item.get(key) for key in keys]
        values = item if isinstance(item, list) else [item]
        if any(cells := [value.strip() if isinstance(value, str) else "" for value in values]):
            yield _Row(number, cells)


def _json_line(line: str, number: int) -> object:
    try:
        return json.loads(line) if line.strip() else None
    except json.JSONDecodeError as error:
        raise InputError(f"line {number} is not JSON: {error.msg}") from None
