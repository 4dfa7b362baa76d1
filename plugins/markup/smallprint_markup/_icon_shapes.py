"""Tells a tick, a cross or a dash by its shape, since most drawings have no name."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from smallprint import lazy_pattern
from smallprint_markup._icon_names import CROSS, DASH, TICK

# A point is a complex number, with y growing downwards.
Stroke = list[complex]

_COMMAND = lazy_pattern(r"([a-df-zA-DF-Z])([^a-df-zA-DF-Z]*)")
_NUMBER = lazy_pattern(r"-?(?:\d{1,9}(?:\.\d{0,20})?|\.\d{1,20})(?:e-?\d{1,2})?")
# An arc's two flags may touch each other and the number after them.
_ARC = lazy_pattern(
    rf"(?:{_NUMBER.pattern}[\s,]*){{3}}[01][\s,]*[01][\s,]*({_NUMBER.pattern})[\s,]*({_NUMBER.pattern})"
)
_ARGUMENTS = {"m": 2, "l": 2, "t": 2, "a": 2, "h": 1, "v": 1, "q": 4, "s": 4, "c": 6}
_MOST_STROKES = 4  # two for a cross and two for a ring
_MOST_POINTS = 12  # in a dash with round ends; a flat drawing with more is a word
_LONGEST_PATH = 1600  # characters; a longer one draws a logo or a picture
# Each sign's lines, in a square of side 1 that is stretched around the drawing, and how far its
# outline may lie from them.
_SHAPES = {
    TICK: ([(0.55j, 0.35 + 1j), (0.35 + 1j, 1 + 0j)], 0.21),
    CROSS: ([(0.5 + 0.5j, corner) for corner in (0j, 1 + 0j, 1j, 1 + 1j)], 0.17),
}
_REACH = 0.25  # how near an outline must come to the ends of those lines
_FLATNESS = 4  # a dash is so many times as wide as it is high
_TALLEST = 1.3  # times its width, for a tick or a cross
_OFF_CENTRE = 0.15  # the share of a frame by which its sign may be
_FRAME = 0.85  # a stroke that spans this share of the drawing may be a ring or a box around it


@lru_cache(maxsize=512)
def sign_of_shape(paths: tuple[str, ...]) -> str | None:
    """The sign that these SVG paths draw, alone or inside a frame."""
    if not 0 < sum(map(len, paths)) <= _LONGEST_PATH:
        return None
    strokes = [stroke for path in paths for stroke in _strokes(path) if len(stroke) > 1]
    if not 0 < len(strokes) <= _MOST_STROKES:
        return None
    inner = [stroke for stroke in strokes if _span([stroke]) < _FRAME * _span(strokes)]
    framed = _sign(inner) if inner and _is_centred(inner, strokes) else None
    # A ring that is drawn as two arcs looks flat, so a frame holds no dash.
    return _sign(strokes) or (framed if framed != DASH else None)


def _sign(strokes: Sequence[Stroke]) -> str | None:
    corner, size = _box(strokes)
    if size.real > _FLATNESS * size.imag:
        return DASH if len(strokes) == 1 and len(strokes[0]) <= _MOST_POINTS else None
    if len(strokes) > 2 or not size.real or size.imag > _TALLEST * size.real:
        return None
    ends = [point - corner for stroke in strokes for point in stroke]
    middles = [(a + b) / 2 - corner for stroke in strokes for a, b in pairwise(stroke)]
    points = [complex(x.real / size.real, x.imag / size.imag) for x in (*ends, *middles)]
    for sign, (lines, thickness) in _SHAPES.items():
        follows = all(min(_distance(x, *line) for line in lines) < thickness for x in points)
        tips = (tip for line in lines for tip in line)
        if follows and all(any(abs(x - tip) < _REACH for x in points) for tip in tips):
            return sign
    return None


def _distance(point: complex, start: complex, end: complex) -> float:
    along = min(max(((point - start) / (end - start)).real, 0), 1)
    return abs(point - start - along * (end - start))


def _box(strokes: Sequence[Stroke]) -> tuple[complex, complex]:
    """The top left corner of the box around the strokes, and its size."""
    xs, ys = ([getattr(x, axis) for stroke in strokes for x in stroke] for axis in ("real", "imag"))
    return complex(min(xs), min(ys)), complex(max(xs) - min(xs), max(ys) - min(ys))


def _span(strokes: Sequence[Stroke]) -> float:
    size = _box(strokes)[1]
    return max(size.real, size.imag)


def _is_centred(inner: Sequence[Stroke], whole: Sequence[Stroke]) -> bool:
    """A tick in the corner of a calendar or a person is only a detail of that."""
    (corner, size), (outer_corner, outer_size) = _box(inner), _box(whole)
    return abs(corner + size / 2 - outer_corner - outer_size / 2) < _OFF_CENTRE * _span(whole)


def _strokes(path: str) -> Iterator[Stroke]:
    """The points at which each segment ends. A curve's bulge is too small to matter."""
    stroke, point = [0j], 0j
    for letter, written in _COMMAND.findall(path):
        name = letter.lower()
        if name not in _ARGUMENTS:
            point = stroke[0]
            stroke.append(point)
            continue
        found = [x for end in _ARC.findall(written) for x in end] if name == "a" else None
        numbers = list(map(float, _NUMBER.findall(written) if found is None else found))
        for stop in range(_ARGUMENTS[name], len(numbers) + 1, _ARGUMENTS[name]):
            origin, last = point if letter.islower() else 0j, numbers[stop - 1]
            if name == "h":
                point = complex(origin.real + last, point.imag)
            elif name == "v":
                point = complex(point.real, origin.imag + last)
            else:
                point = origin + complex(numbers[stop - 2], last)
            if name == "m" and stop == _ARGUMENTS[name]:
                yield stroke
                stroke = []
            stroke.append(point)
    yield stroke
