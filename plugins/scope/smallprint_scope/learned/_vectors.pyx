# cython: cdivision=True, infer_types=True
"""`_vectors.py` without numpy.

Flags and integers are held as doubles too, so each operation is one loop. A vector's size never
changes once Python has seen it.
"""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_Malloc
from cpython.pyport cimport PY_SSIZE_T_MAX
from cpython.slice cimport PySlice_GetIndicesEx
from cpython.unicode cimport Py_UNICODE_ISSPACE, PyUnicode_DATA, PyUnicode_KIND, PyUnicode_READ
from libc cimport math
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

cdef enum Operation:
    ADD, SUBTRACT, DISTANCE, MULTIPLY, DIVIDE, LEAST, GREATEST
    LESS, AT_MOST, EQUAL, UNEQUAL, AND, XOR, SHIFT

# It differs from run to run, so no page can be made whose keys all collide. No result depends on it.
cdef uint64_t _MULTIPLIER = (hash("smallprint") * 0x9E3779B97F4A7C15 | 1) % 2**64


# Most vectors are freed just before another of the same size is made, which then takes their memory.
cdef enum:
    SPARES = 64
    LARGEST_SPARE = 4096
cdef double *_spare_data[SPARES]
cdef Py_ssize_t _spare_sizes[SPARES]


@cython.final
@cython.freelist(16)
cdef class Vector:
    def __dealloc__(self):
        if self.size <= LARGEST_SPARE:
            spare = self.size % SPARES
            self.data, _spare_data[spare] = _spare_data[spare], self.data
            _spare_sizes[spare] = self.size
        PyMem_Free(self.data)

    def __len__(self): return self.size
    def __iter__(self): return iter(self.tolist())
    def __add__(self, other): return _combine(ADD, self, other)
    def __radd__(self, other): return _combine(ADD, other, self)
    def __sub__(self, other): return _combine(SUBTRACT, self, other)
    def __rsub__(self, other): return _combine(SUBTRACT, other, self)
    def __mul__(self, other): return _combine(MULTIPLY, self, other)
    def __rmul__(self, other): return _combine(MULTIPLY, other, self)
    def __truediv__(self, other): return _combine(DIVIDE, self, other)
    def __rtruediv__(self, other): return _combine(DIVIDE, other, self)
    def __lt__(self, other): return _combine(LESS, self, other)
    def __gt__(self, other): return _combine(LESS, other, self)
    def __le__(self, other): return _combine(AT_MOST, self, other)
    def __ge__(self, other): return _combine(AT_MOST, other, self)
    def __eq__(self, other): return _combine(EQUAL, self, other)
    def __ne__(self, other): return _combine(UNEQUAL, self, other)
    def __and__(self, other): return _combine(LEAST if self.kind == FLAG else AND, self, other)
    def __or__(self, other): return _combine(GREATEST, _only(FLAG, self), other)
    def __xor__(self, other): return _combine(XOR, _only(INTEGER, self), other)
    def __rshift__(self, other): return _combine(SHIFT, _only(INTEGER, self), other)
    def __invert__(self): return _combine(EQUAL, _only(FLAG, self), 0)
    def __abs__(self): return _combine(DISTANCE, self, 0)
    def __iadd__(self, other): return _overwrite(self, self + other)
    def __isub__(self, other): return _overwrite(self, self - other)
    def __imul__(self, other): return _overwrite(self, self * other)
    def __iand__(self, other): return _overwrite(self, self & other)
    def __ior__(self, other): return _overwrite(self, self | other)

    def __bool__(self):
        raise ValueError("the truth of a vector is ambiguous")

    def __array__(self, dtype=None, copy=None):
        import numpy

        values = numpy.frombuffer((<char *>self.data)[: self.size * sizeof(double)])
        return values.astype(dtype or (bool, numpy.int64, float)[self.kind])

    def __getitem__(self, key):
        cdef Vector found
        cdef Py_ssize_t at, first, stop, step, count
        if isinstance(key, Vector):
            return _gather(self, _places(self, key))
        if not isinstance(key, slice):
            return _boxed(self.data[place(<Py_ssize_t>key, self.size)], self.kind)
        PySlice_GetIndicesEx(key, self.size, &first, &stop, &step, &count)
        found = empty(count, self.kind)
        for at in range(count):
            found.data[at] = self.data[first + at * step]
        return found

    def __setitem__(self, key, value):
        cdef Vector places = None
        cdef Py_ssize_t at, first, stop, step = 1, count = 1
        if isinstance(key, Vector):
            places = _places(self, key)
            count = places.size
        elif isinstance(key, slice):
            PySlice_GetIndicesEx(key, self.size, &first, &stop, &step, &count)
        else:
            first = place(<Py_ssize_t>key, self.size)
        cdef Vector values = _spread(value, count)
        if values.kind > self.kind:
            raise TypeError("the vector cannot hold such values")
        if places is None:
            for at in range(count):
                self.data[first + at * step] = values.data[at]
        else:
            for at in range(count):
                self.data[place(places.data[at], self.size)] = values.data[at]

    def take(self, Vector places not None, *, str mode not None):
        if mode != "clip" or not self.size:
            raise IndexError("only places in a vector that is not empty can be clipped")
        cdef Vector found = empty(_only(INTEGER, places).size, self.kind)
        cdef Py_ssize_t at
        for at in range(places.size):
            found.data[at] = self.data[min(max(whole(places.data[at]), 0), self.size - 1)]
        return found

    def tolist(self):
        return [_boxed(self.data[at], self.kind) for at in range(self.size)]

    def copy(self):
        return _overwrite(empty(self.size, self.kind), self)

    def cumsum(self):
        cdef Vector sums = empty(self.size, max(self.kind, INTEGER))
        _accumulate(self, sums.data)
        return sums

    def sum(self):
        cdef double total = 0
        for at in range(self.size):
            total += self.data[at]
        return _boxed(total, max(self.kind, INTEGER))

    def any(self):
        for at in range(self.size):
            if self.data[at] != 0:
                return True
        return False

    def argmax(self):
        if not self.size:
            raise ValueError("an empty vector has no greatest value")
        cdef Py_ssize_t at, best = 0
        for at in range(1, self.size):
            if self.data[at] > self.data[best]:
                best = at
        return best

    def max(self):
        return self[self.argmax()]


cdef Vector empty(Py_ssize_t size, Kind kind):
    cdef Vector vector = Vector.__new__(Vector)
    if not 0 <= size < PY_SSIZE_T_MAX // 64:
        raise ValueError("a vector cannot have this size")
    spare = size % SPARES
    if _spare_data[spare] != NULL and _spare_sizes[spare] == size:
        vector.data, _spare_data[spare] = _spare_data[spare], NULL
    else:
        vector.data = <double *>PyMem_Malloc(size * sizeof(double))
    if vector.data == NULL:
        raise MemoryError
    vector.size, vector.kind = size, kind
    return vector


cdef Vector filled(Py_ssize_t size, Kind kind, double value):
    cdef Vector vector = empty(size, kind)
    for at in range(size):
        vector.data[at] = value
    return vector


cdef inline object _boxed(double value, Kind kind):
    if kind == FLAG:
        return value != 0
    if kind == INTEGER:
        return whole(value)
    return value


cdef inline Kind _kind_of(number) noexcept:
    return FLAG if isinstance(number, bool) else INTEGER if isinstance(number, int) else FLOAT


cdef inline Vector _only(Kind kind, Vector vector):
    if vector.kind != kind:
        raise TypeError(f"this needs a vector of {('flags', 'integers', 'floats')[kind]}")
    return vector


cdef Vector _spread(value, Py_ssize_t size):
    """A vector of this size, or a number repeated to fill one."""
    if not isinstance(value, Vector):
        return filled(size, _kind_of(value), value)
    if (<Vector>value).size != size:
        raise ValueError("the vectors differ in size")
    return value


cdef Vector _places(Vector vector, Vector key):
    return nonzero(_spread(key, vector.size)) if key.kind == FLAG else _only(INTEGER, key)


cdef Vector _gather(Vector values, Vector places):
    cdef Vector found = empty(places.size, values.kind)
    out, source, wanted, size = found.data, values.data, places.data, values.size
    for at in range(places.size):
        out[at] = source[place(wanted[at], size)]
    return found


cdef Vector _overwrite(Vector target, values):
    cdef Vector source = _spread(values, target.size)
    if source.kind > target.kind:
        raise TypeError("the vector cannot hold such values")
    if target.size:
        memcpy(target.data, source.data, target.size * sizeof(double))
    return target


cdef void _accumulate(Vector values, double *sums) noexcept:
    cdef double total = 0
    for at in range(values.size):
        total += values.data[at]
        sums[at] = total


cdef Vector _combine(Operation operation, left, right):
    cdef Py_ssize_t at, size = (<Vector>left).size if isinstance(left, Vector) else len(right)
    cdef Vector first = _spread(left, size), second = _spread(right, size)
    cdef Kind kind = max(first.kind, second.kind)
    if kind == FLAG and operation <= SUBTRACT:
        raise TypeError("numpy does not count when it adds flags")
    if operation == DIVIDE or LESS <= operation <= UNEQUAL:
        kind = FLOAT if operation == DIVIDE else FLAG
    # A vector that was made from a number is free to take the answer.
    cdef Vector found = (
        first if first is not left else second if second is not right else empty(size, kind)
    )
    found.kind = kind
    cdef double *a = first.data
    cdef double *b = second.data
    cdef double *out = found.data
    if operation == ADD:
        for at in range(size): out[at] = a[at] + b[at]
    elif operation == SUBTRACT:
        for at in range(size): out[at] = a[at] - b[at]
    elif operation == DISTANCE:
        for at in range(size): out[at] = math.fabs(a[at] - b[at])
    elif operation == MULTIPLY:
        for at in range(size): out[at] = a[at] * b[at]
    elif operation == DIVIDE:
        for at in range(size): out[at] = a[at] / b[at]
    elif operation == LEAST:
        for at in range(size): out[at] = min(a[at], b[at])
    elif operation == GREATEST:
        for at in range(size): out[at] = max(a[at], b[at])
    elif operation == LESS:
        for at in range(size): out[at] = 1.0 if a[at] < b[at] else 0.0
    elif operation == AT_MOST:
        for at in range(size): out[at] = 1.0 if a[at] <= b[at] else 0.0
    elif operation == EQUAL:
        for at in range(size): out[at] = 1.0 if a[at] == b[at] else 0.0
    elif operation == UNEQUAL:
        for at in range(size): out[at] = 1.0 if a[at] != b[at] else 0.0
    elif operation == AND:
        for at in range(size): out[at] = whole(a[at]) & whole(b[at])
    elif operation == XOR:
        for at in range(size): out[at] = whole(a[at]) ^ whole(b[at])
    else:
        for at in range(size): out[at] = whole(a[at]) >> (whole(b[at]) & 63)
    return found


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
        while stripped and first < stop and Py_UNICODE_ISSPACE(PyUnicode_READ(width, data, first)):
            first += 1
        while stripped and first < stop and Py_UNICODE_ISSPACE(PyUnicode_READ(width, data, stop - 1)):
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
