"""Reads the arrays of an `.npz` file without numpy, which is slow to import."""

from __future__ import annotations

from math import prod
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile

from smallprint import lazy_pattern

# The header that numpy writes for a plain array, in the format that `numpy.lib.format` describes.
_HEADER = lazy_pattern(
    rb"(?s)\x93NUMPY\x01\x00..\{'descr': '<(f[248]|i[48]|U[1-9]\d*)', 'fortran_order': False,"
    rb" 'shape': \(([\d, ]*)\), \} *\n"
)


class Stored(NamedTuple):
    """An array's bytes, little-endian and row by row."""

    type: str
    """`f2`, `f4`, `f8`, `i4`, `i8`, or `U` and the number of characters."""
    shape: tuple[int, ...]
    data: bytes

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        import numpy as np

        return np.array(np.frombuffer(self.data, f"<{self.type}"), dtype, copy=copy).reshape(
            self.shape
        )

    def strings(self) -> list[str]:
        if self.type[0] != "U":
            raise TypeError("the array holds numbers")
        text, width = self.data.decode("utf-32-le"), int(self.type[1:])
        return [text[at : at + width].rstrip("\0") for at in range(0, len(text), width)]


def stored(array: Any) -> Stored:
    """Any array of numbers or strings that numpy can make."""
    if isinstance(array, Stored):
        return array
    import numpy as np

    array = np.asarray(array)
    written = array.dtype.str[1:]
    if written not in ("f2", "f4", "i4") and written[0] != "U":
        written = "i8" if written[0] in "iu" else "f8"
    return Stored(written, array.shape, array.astype(f"<{written}", casting="same_kind").tobytes())


def read_arrays(file: Path) -> dict[str, Stored]:
    with ZipFile(file) as archive:
        names = archive.namelist()
        return {name.removesuffix(".npy"): _read(archive, name) for name in names}


def _read(archive: ZipFile, name: str) -> Stored:
    content = archive.read(name)
    if not (header := _HEADER.match(content)):
        import numpy as np

        with archive.open(name) as stream:
            return stored(np.lib.format.read_array(stream, allow_pickle=False))
    written, shape = header[1].decode(), tuple(map(int, header[2].replace(b",", b" ").split()))
    data = content[header.end() :]
    if len(data) != prod(shape) * int(written[1:]) * (4 if written[0] == "U" else 1):
        raise ValueError("the array is cut short")
    return Stored(written, shape, data)
