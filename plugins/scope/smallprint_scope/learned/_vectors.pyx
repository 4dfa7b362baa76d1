# cython: cdivision=True, infer_types=True
"""`_vectors.py` without numpy.

Flags and integers are held as doubles too, so each operation is one loop. A vector's size never
changes once Python has seen it.
"""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_Malloc
from cpython.pyport cimport PY_SSIZE_T_MAX
from cpython.slice cimport PySlice_GetIndicesEx
from libc cimport math
from libc.string cimport memcpy

cdef enum Operation:
    ADD, SUBTRACT, DISTANCE, MULTIPLY, DIVIDE, LEAST, GREATEST
    LESS, AT_MOST, EQUAL, UNEQUAL, AND, XOR, SHIFT


# Most vectors are freed just before another of the same size is made, which takes their memory.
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


include "_vector_functions.pxi"
