"""Reads the arrays of a model's `.npz` file without numpy, which is slow to import."""

from __future__ import annotations

import re
from math import prod
from zipfile import ZipFile

_HEADER = re.compile(
    rb"(?s)\x93NUMPY\x01\x00..\{'descr': '(.{3})', 'fortran_order': False,"
    rb" 'shape': \(([\d, ]*)\), \} *\n"
)


def read_array(archive: ZipFile, name: str, dtype: str) -> tuple[tuple[int, ...], bytes]:
    """The shape and the bytes of an array. Raises `ValueError` unless it is of this type."""
    content = archive.read(f"{name}.npy")
    if (header := _HEADER.match(content)) and header[1] == dtype.encode():
        shape = tuple(map(int, header[2].replace(b",", b" ").split()))
        if len(content) - header.end() == prod(shape) * int(dtype[-1]):
            return shape, content[header.end() :]
    raise ValueError(f"{name} is not a whole array of {dtype}")
