# cython: infer_types=True
"""`_words.py` as typed loops."""

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_KIND, PyUnicode_READ
from libc.stdint cimport uint32_t

from smallprint_scope.learned._vectors cimport FLAG, INTEGER, Vector, empty, filled, whole

from smallprint_scope.learned import _characters

cdef enum:
    LAST_CODE = 0xFFFF
    KIND_BITS = 15

cdef uint32_t LOWER = _characters.LOWER, UPPER = _characters.UPPER, DIGIT = _characters.DIGIT
cdef uint32_t IDEOGRAPH = _characters.IDEOGRAPH
# For each character that has been met: its letter in the high half, a set bit, and its kind.
cdef uint32_t _described[LAST_CODE + 1]


cdef uint32_t _describe(uint32_t code) except 0:
    kind, letter = _characters.describe(code)
    _described[code] = letter << 16 | 16 | kind
    return _described[code]


cdef inline uint32_t _character(int width, void *data, Py_ssize_t at) except 0:
    cdef uint32_t code = min(<uint32_t>PyUnicode_READ(width, data, at), <uint32_t>LAST_CODE)
    return _described[code] or _describe(code)


cdef inline uint32_t _mix(uint32_t value) noexcept:
    value *= 0x9E3779B1U
    value ^= value >> 15
    value *= 0x85EBCA77U
    return value ^ value >> 13


cdef struct Word:
    uint32_t hash
    uint32_t unspaced
    Py_ssize_t start


cdef Py_ssize_t _split(str text, bint names, Py_ssize_t offset, Word *words) except -1:
    """Write the words from `words[1]` on, and count them. It may write one further.

    The loop has no branch on where a word ends, which a processor cannot predict.
    """
    cdef int width = PyUnicode_KIND(text)
    cdef void *data = PyUnicode_DATA(text)
    cdef Py_ssize_t at, count = 0
    cdef uint32_t character, kind, letter, unspaced, joins, starts
    cdef uint32_t before = 0, kind_before = 0, total = words[0].hash
    for at in range(len(text)):
        character = _character(width, data, at)
        kind, letter = character & KIND_BITS, character >> 16
        unspaced = kind == IDEOGRAPH
        joins = unspaced == (kind_before == IDEOGRAPH)
        if names:
            letter *= kind != DIGIT
            joins &= (kind != UPPER) | (kind_before != LOWER)
        before *= joins
        starts = (letter != 0) & (unspaced | (before == 0))
        words[count + 1].start, words[count + 1].unspaced = offset + at, unspaced
        count += starts
        total = (total & (starts - 1)) + _mix(letter + (before << 16)) * (letter != 0)
        words[count].hash = total
        before, kind_before = letter, kind
    return count


def split_words(strings, bint names):
    cdef tuple texts = tuple(strings)
    cdef Py_ssize_t at, owner, count = 0, offset = 0, most = 0
    cdef str text
    for text in texts:
        most += len(text)
    cdef Vector owners = empty(most, INTEGER), hashes, topical
    cdef Word *words = <Word *>PyMem_Malloc((most + 2) * sizeof(Word))
    if words == NULL:
        raise MemoryError
    try:
        words[0].hash = 0
        for owner in range(len(texts)):
            text = texts[owner]
            for at in range(_split(text, names, offset, words + count)):
                owners.data[count] = owner
                count += 1
            offset += len(text) + 1
        owners.size, words[count + 1].start = count, 0
        hashes, topical = empty(count, INTEGER), empty(count, FLAG)
        for at in range(count):
            word = &words[at + 1]
            hashes.data[at] = word.hash
            topical.data[at] = word.unspaced | (word[1].start - word.start > 5)
    finally:
        PyMem_Free(words)
    return hashes, owners, topical


def count_kinds(strings):
    cdef tuple texts = tuple(strings)
    cdef Py_ssize_t at, line, length, size = len(texts)
    cdef list counts = [empty(size, INTEGER) for _ in range(_characters.CHARACTER_KINDS)]
    cdef Vector first = filled(size, INTEGER, 0), before_last = first.copy(), last = first.copy()
    cdef Py_ssize_t found[KIND_BITS + 1]
    cdef str text
    for line in range(size):
        text = texts[line]
        length, width, data = len(text), PyUnicode_KIND(text), PyUnicode_DATA(text)
        for at in range(KIND_BITS + 1):
            found[at] = 0
        for at in range(length):
            found[_character(width, data, at) & KIND_BITS] += 1
        for at in range(len(counts)):
            (<Vector>counts[at]).data[line] = found[at & KIND_BITS]
        if length:
            first.data[line] = _character(width, data, 0) & KIND_BITS
            last.data[line] = _character(width, data, length - 1) & KIND_BITS
        if length > 1:
            before_last.data[line] = _character(width, data, length - 2) & KIND_BITS
    return counts, first, before_last, last


def hash32(Vector values not None):
    cdef Vector hashes = empty(values.size, INTEGER)
    for at in range(values.size):
        hashes.data[at] = _mix(<uint32_t>whole(values.data[at]))
    return hashes
