# The functions of `_vectors.pyx`. `_vectors.py` and numpy say what each one does.

from cpython.unicode cimport Py_UNICODE_ISSPACE, PyUnicode_DATA, PyUnicode_KIND, PyUnicode_READ
from libc.stdint cimport uint64_t

# It differs by run, so no page can be made whose keys all collide. No result depends on it.
cdef uint64_t _MULTIPLIER = (hash("smallprint") * 0x9E3779B97F4A7C15 | 1) % 2**64


cdef Vector _apply(double (*function)(double) noexcept nogil, Vector values):
    """Neighbouring lines often have the same value, which is then not worked out again."""
    cdef Vector found = empty(values.size, FLOAT)
    cdef double argument = math.NAN, answer = 0
    for at in range(values.size):
        if values.data[at] != argument:
            argument = values.data[at]
            answer = function(argument)
        found.data[at] = answer
    return found


def log(Vector values not None): return _apply(math.log, values)
def log1p(Vector values not None): return _apply(math.log1p, values)
def sqrt(Vector values not None): return _apply(math.sqrt, values)
def tanh(Vector values not None): return _apply(math.tanh, values)
def minimum(Vector values not None, others): return _combine(LEAST, values, others)
def maximum(Vector values not None, others): return _combine(GREATEST, values, others)
def flags(values): return _from_numbers(values, FLAG)
def integers(values): return _from_numbers(values, INTEGER)
def floats(values): return _from_numbers(values, FLOAT)


cdef Vector _from_numbers(values, Kind kind):
    cdef Vector found
    cdef Py_ssize_t at
    if isinstance(values, bytes) and kind == FLAG:
        found = empty(len(<bytes>values), kind)
        for at in range(found.size):
            found.data[at] = (<const char *><bytes>values)[at] != 0
        return found
    cdef tuple numbers = tuple(values)
    found = empty(len(numbers), kind)
    for at in range(found.size):
        if kind == INTEGER:
            found.data[at] = <long long>numbers[at]
        else:
            found.data[at] = <double>numbers[at] if kind == FLOAT else <bint>numbers[at]
    return found


def zeros(Py_ssize_t size, kind=float):
    return filled(size, FLAG if kind is bool else INTEGER if kind is int else FLOAT, 0)


def arange(Py_ssize_t size):
    cdef Vector found = empty(size, INTEGER)
    for at in range(size):
        found.data[at] = at
    return found


def lengths(strings, bint stripped=False):
    cdef tuple texts = tuple(strings)
    cdef Vector found = empty(len(texts), INTEGER)
    cdef Py_ssize_t at, first, stop
    cdef str text
    for at in range(found.size):
        text = texts[at]
        first, stop = 0, len(text)
        width, data = PyUnicode_KIND(text), PyUnicode_DATA(text)
        if stripped:
            while first < stop and Py_UNICODE_ISSPACE(PyUnicode_READ(width, data, first)):
                first += 1
            while first < stop and Py_UNICODE_ISSPACE(PyUnicode_READ(width, data, stop - 1)):
                stop -= 1
        found.data[at] = stop - first
    return found


def concatenate(parts):
    cdef list vectors = []
    cdef Vector vector
    cdef Py_ssize_t size = 0
    cdef Kind kind = FLAG
    for part in parts:
        if isinstance(part, Vector):
            vectors.append(part)
        else:
            for number in part:
                vectors.append(_spread(number, 1))
    for vector in vectors:
        size, kind = size + vector.size, max(kind, vector.kind)
    cdef Vector found = empty(size, kind)
    cdef double *out = found.data
    for vector in vectors:
        if vector.size:
            memcpy(out, vector.data, vector.size * sizeof(double))
        out += vector.size
    return found


def where(Vector condition not None, if_true, if_false):
    cdef Vector first = _spread(if_true, condition.size), second = _spread(if_false, condition.size)
    cdef Vector found = empty(condition.size, max(first.kind, second.kind))
    for at in range(found.size):
        a, b = first.data[at], second.data[at]
        found.data[at] = a if condition.data[at] != 0 else b
    return found


def nonzero(Vector values not None):
    cdef Vector found = empty(values.size, INTEGER)
    cdef Py_ssize_t at, count = 0
    for at in range(values.size):
        found.data[count] = at
        count += values.data[at] != 0
    found.size = count
    return found


def prefix_sums(Vector values not None):
    cdef Vector sums = empty(values.size + 1, max(values.kind, INTEGER))
    sums.data[0] = 0
    _accumulate(values, sums.data + 1)
    return sums


def bincount(Vector places not None, Vector weights, Py_ssize_t size):
    """Unlike numpy's, it never gives more than `size` sums."""
    cdef Vector sums = filled(size, INTEGER if weights is None else FLOAT, 0)
    cdef Py_ssize_t at, count = _only(INTEGER, places).size
    if weights is not None and weights.size != count:
        raise ValueError("the vectors differ in size")
    for at in range(count):
        sums.data[place(places.data[at], size)] += 1 if weights is None else weights.data[at]
    return sums


def grouped_range_sums(
    Vector firsts not None,
    Vector stops not None,
    Py_ssize_t size,
    Vector values not None,
    Vector groups not None,
    Py_ssize_t count,
):
    if not firsts.size == stops.size == values.size == groups.size:
        raise ValueError("the vectors differ in size")
    cdef Vector none = filled(size, FLOAT, 0), opened, closed
    cdef list sums = [none] * count, ended = [none] * count
    cdef double total
    for at in range(values.size):
        group = place(groups.data[at], count)
        if sums[group] is none:
            sums[group], ended[group] = filled(size + 1, FLOAT, 0), filled(size + 1, FLOAT, 0)
        (<Vector>sums[group]).data[place(firsts.data[at], size + 1)] += values.data[at]
        (<Vector>ended[group]).data[place(stops.data[at], size + 1)] += values.data[at]
    for opened, closed in zip(sums, ended):
        if opened is not none:
            opened.size, total = size, 0
            for at in range(size):
                total += opened.data[at] - closed.data[at]
                opened.data[at] = total
    return sums


def nearest_ancestor(Vector parents not None, Vector wanted not None):
    cdef Vector found = filled(_spread(wanted, parents.size).size, INTEGER, 0)
    for at in range(1, found.size):
        above = found.data[place(parents.data[at], at)]
        found.data[at] = <double>at if wanted.data[at] != 0 else above
    return found


def descending_order(Vector values not None):
    """A merge sort, which stays in bounds even if the values cannot be ordered."""
    cdef Vector order = arange(values.size), merged = empty(values.size, INTEGER)
    cdef Py_ssize_t start, middle, stop, left, right, at, run = 1, size = values.size
    while run < size:
        start = 0
        while start < size:
            middle, stop = min(start + run, size), min(start + 2 * run, size)
            left, right = start, middle
            for at in range(start, stop):
                if right == stop or left < middle and (
                    values.data[<Py_ssize_t>order.data[left]]
                    >= values.data[<Py_ssize_t>order.data[right]]
                ):
                    merged.data[at], left = order.data[left], left + 1
                else:
                    merged.data[at], right = order.data[right], right + 1
            start = stop
        order, merged, run = merged, order, 2 * run
    return order


@cython.final
cdef class _FirstPlaces:
    """A hash table of the first place of each key. It is never more than a quarter full."""

    cdef Py_ssize_t *cells  # a place plus one, or 0
    cdef int bits
    cdef Vector keys

    def __cinit__(self, Vector keys not None):
        self.keys, self.bits = keys, 6
        while <Py_ssize_t>1 << self.bits < 4 * keys.size:
            self.bits += 1
        self.cells = <Py_ssize_t *>PyMem_Calloc(<size_t>1 << self.bits, sizeof(Py_ssize_t))
        if self.cells == NULL:
            raise MemoryError

    def __dealloc__(self):
        PyMem_Free(self.cells)

    cdef inline Py_ssize_t *cell(self, double key) noexcept:
        cdef uint64_t mixed = <uint64_t>whole(key) * _MULTIPLIER
        cdef size_t at = (mixed ^ mixed >> 32) * _MULTIPLIER >> (64 - self.bits)
        while self.cells[at] and self.keys.data[self.cells[at] - 1] != key:
            at = (at + 1) & ((<size_t>1 << self.bits) - 1)
        return &self.cells[at]

    cdef Vector add_all(self):
        cdef Vector found = empty(self.keys.size, INTEGER)
        for at in range(found.size):
            cell = self.cell(self.keys.data[at])
            cell[0] = cell[0] or at + 1
            found.data[at] = cell[0] - 1
        return found


def first_alike(keys):
    if isinstance(keys, Vector):
        return _FirstPlaces(keys).add_all()
    cdef tuple texts = tuple(keys)
    cdef Vector found = empty(len(texts), INTEGER)
    cdef dict seen = {}
    for at in range(found.size):
        first = seen.get(texts[at])
        if first is None:
            first = seen.setdefault(texts[at], at)
        found.data[at] = <Py_ssize_t>first
    return found


def isin(Vector values not None, Vector known not None):
    cdef _FirstPlaces table = _FirstPlaces(known)
    table.add_all()
    cdef Vector found = empty(values.size, FLAG)
    for at in range(found.size):
        found.data[at] = table.cell(values.data[at])[0] != 0
    return found
