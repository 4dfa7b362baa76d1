# cython: cdivision=True, infer_types=True
"""`_weights.py` as typed loops. Every size and index that comes from a file is checked here."""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.math cimport INFINITY, NAN
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy, memset

from smallprint_scope.learned._vectors cimport FLOAT, INTEGER, Vector, empty, place, whole

cdef extern from *:
    """
    #ifdef __GNUC__
    typedef float Lanes __attribute__((vector_size(16), aligned(4), may_alias));
    #else
    typedef float Lanes;
    #endif
    #define PARTS (32 * sizeof(float) / sizeof(Lanes))
    """
    # As many floats as the compiler can add at once, and how many of those make a strip.
    ctypedef float Lanes
    enum: PARTS

cdef enum:
    STRIP = 32  # outputs whose sums stay in registers
    TILE = 32  # lines whose features are gathered together
    RESTART = 8 * TILE  # lines after which rounding errors are dropped

cdef float _ZEROS[STRIP]


cdef void *_zeroed(size_t count, size_t size) except NULL:
    cdef void *memory = PyMem_Calloc(count, size)
    if memory == NULL:
        raise MemoryError
    return memory


@cython.final
cdef class _Numbers:
    """Reads a `Stored` array where it lies."""

    cdef bytes data
    cdef Py_ssize_t width, size
    cdef bint is_whole

    def __cinit__(self, array):
        if array.type not in ("f2", "f4", "f8", "i4", "i8"):
            raise ValueError("the array does not hold numbers")
        self.data, self.width, self.is_whole = array.data, int(array.type[1]), array.type[0] == "i"
        self.size = len(self.data) // self.width

    cdef inline double at(self, Py_ssize_t index) noexcept:
        cdef const unsigned char *start = <const unsigned char *>self.data + index * self.width
        if self.width == 2:
            return _from_half(start[0] | start[1] << 8)
        cdef uint32_t low = _little_endian(start)
        cdef float single
        if self.width == 4:
            memcpy(&single, &low, 4)
            return <double><int32_t>low if self.is_whole else <double>single
        cdef uint64_t bits = <uint64_t>_little_endian(start + 4) << 32 | low
        cdef double value
        memcpy(&value, &bits, 8)
        return <double><int64_t>bits if self.is_whole else value


cdef inline uint32_t _little_endian(const unsigned char *start) noexcept:
    return start[0] | start[1] << 8 | start[2] << 16 | <uint32_t>start[3] << 24


cdef inline double _from_half(uint64_t half) noexcept:
    """The sign, exponent and fraction move to their places in a double, which is then rescaled."""
    cdef uint64_t bits = (half & 0x8000) << 48 | (half & 0x7FFF) << 42
    cdef double value
    memcpy(&value, &bits, 8)
    if half & 0x7C00 == 0x7C00:
        return NAN if half & 0x3FF else value * INFINITY
    return value * 2.743062034396844e303  # 2 ** (1023 - 15)


def read_numbers(array):
    cdef _Numbers numbers = _Numbers(array)
    cdef Vector found = empty(numbers.size, INTEGER if numbers.is_whole else FLOAT)
    for at in range(found.size):
        found.data[at] = numbers.at(at)
    return found


def read_rows(table, Vector rows not None):
    cdef _Numbers numbers = _Numbers(table)
    cdef Py_ssize_t at, column, width = table.shape[1]
    cdef Py_ssize_t height = numbers.size // width if width > 0 else 0
    cdef Vector found
    columns = []
    for column in range(width):
        found = empty(rows.size, FLOAT)
        for at in range(rows.size):
            found.data[at] = numbers.at(place(rows.data[at], height) * width + column)
        columns.append(found)
    return columns


cdef struct Run:
    uint32_t used  # a bit for each of 32 slots
    uint32_t before  # how many earlier slots are used


@cython.final
cdef class SlotTable:
    """A bit for each slot, so the table is small enough to stay in the processor's cache."""

    cdef Run *runs
    cdef uint32_t *numbers
    cdef int size

    def __cinit__(self, int size, Vector slots not None, Vector numbers not None):
        cdef Py_ssize_t at, slot
        cdef uint32_t count = 0
        if size < 0 or slots.size != numbers.size:
            raise ValueError("each slot needs a number")
        self.size, self.runs = size, <Run *>_zeroed(size // 32 + 1, sizeof(Run))
        for at in range(slots.size):
            slot = place(slots.data[at], size)
            self.runs[slot >> 5].used |= 1U << (slot & 31)
        for at in range(size // 32 + 1):
            self.runs[at].before = count
            count += _count_bits(self.runs[at].used)
        self.numbers = <uint32_t *>_zeroed(count, sizeof(uint32_t))
        for at in range(slots.size):
            self.numbers[self.rank(place(slots.data[at], size))] = whole(numbers.data[at])

    def __dealloc__(self):
        PyMem_Free(self.runs)
        PyMem_Free(self.numbers)

    cdef inline uint32_t rank(self, Py_ssize_t slot) noexcept:
        cdef Run run = self.runs[slot >> 5]
        return run.before + _count_bits(run.used & ((1U << (slot & 31)) - 1))

    def find(self, Vector slots not None):
        cdef Vector places = empty(slots.size, INTEGER), numbers = empty(slots.size, INTEGER)
        cdef Py_ssize_t at, slot, count = 0
        # In separate passes no read waits for another, so the cache's misses overlap.
        for at in range(slots.size):
            slot = place(slots.data[at], self.size)
            numbers.data[at] = self.runs[slot >> 5].used >> (slot & 31) & 1
        for at in range(slots.size):
            places.data[count] = at
            count += <int>numbers.data[at]
        places.size = numbers.size = count
        for at in range(count):
            numbers.data[at] = self.rank(place(slots.data[<Py_ssize_t>places.data[at]], self.size))
        for at in range(count):
            numbers.data[at] = self.numbers[<Py_ssize_t>numbers.data[at]]
        return places, numbers


cdef inline uint32_t _count_bits(uint32_t bits) noexcept:
    bits -= bits >> 1 & 0x55555555U
    bits = (bits & 0x33333333U) + (bits >> 2 & 0x33333333U)
    return ((bits + (bits >> 4)) & 0x0F0F0F0FU) * 0x01010101U >> 24


cdef struct Term:
    int input
    float value


@cython.final
cdef class _Layer:
    """Weights in strips of outputs. The outputs are padded with zeros to whole strips."""

    cdef float *weights
    cdef float *bias
    cdef Py_ssize_t inputs, outputs, padded

    def __cinit__(self, weights, bias):
        cdef _Numbers table = _Numbers(weights), offsets = _Numbers(bias)
        cdef Py_ssize_t row, column
        self.inputs, self.outputs = <int>weights.shape[0], offsets.size
        if not table.size or self.inputs <= 0 or table.size != int(weights.shape[0]) * offsets.size:
            raise ValueError("the bias does not fit the layer")
        self.padded = (self.outputs + STRIP - 1) // STRIP * STRIP
        self.weights = <float *>_zeroed(self.inputs * self.padded, sizeof(float))
        self.bias = <float *>_zeroed(self.padded, sizeof(float))
        for column in range(self.outputs):
            self.bias[column] = offsets.at(column)
            strip = self.weights + column // STRIP * STRIP * self.inputs + column % STRIP
            for row in range(self.inputs):
                strip[row * STRIP] = table.at(row * self.outputs + column)

    def __dealloc__(self):
        PyMem_Free(self.weights)
        PyMem_Free(self.bias)

    cdef void add(self, const Term *terms, Py_ssize_t count, float *sums) noexcept:
        """Add the terms' rows of weights to the sums."""
        cdef Lanes strip[PARTS]
        cdef const Lanes *row
        cdef const float *weights
        cdef Py_ssize_t first, term
        cdef int part
        for first in range(0, self.padded, STRIP):
            weights = self.weights + first * self.inputs
            for part in range(PARTS):
                strip[part] = (<const Lanes *>_ZEROS)[part]
            for term in range(count):
                row = <const Lanes *>(weights + <Py_ssize_t>terms[term].input * STRIP)
                for part in range(PARTS):
                    strip[part] += row[part] * terms[term].value
            for part in range(PARTS):
                (<Lanes *>(sums + first))[part] += strip[part]


@cython.final
cdef class Layers:
    """Most features are zero, or the same as on the line before: those of the page, of a container
    and of a section. So the first layer's sums are carried on, and only the changes are multiplied.
    """

    cdef list layers
    cdef Py_ssize_t widest

    def __cinit__(self, weights, biases):
        self.layers = [_Layer(*pair) for pair in zip(weights, biases, strict=True)]
        cdef _Layer layer = self.layers[0]
        cdef Py_ssize_t width = layer.inputs
        for layer in self.layers:
            if layer.inputs != width:
                raise ValueError("the layers do not fit each other")
            width, self.widest = layer.outputs, max(self.widest, layer.inputs, layer.padded)

    def logits(self, columns, Py_ssize_t size):
        cdef tuple features = tuple(columns)
        cdef _Layer first = self.layers[0]
        if len(features) != first.inputs:
            raise ValueError("the first layer does not fit the features")
        cdef Vector logits = empty(size, FLOAT)
        cdef _Changes changes = _Changes(self.widest)
        cdef Py_ssize_t start, count, line, feature
        for start in range(0, size, TILE):
            count = min(size - start, TILE)
            if start % RESTART == 0:
                memset(changes.values, 0, first.inputs * sizeof(float))
                memcpy(changes.sums, first.bias, first.padded * sizeof(float))
            for line in range(count):
                changes.ends[line] = changes.terms + line * self.widest
            for feature in range(first.inputs):
                changes.gather(feature, features[feature], start, count, size)
            for line in range(count):
                terms = changes.terms + line * self.widest
                first.add(terms, changes.ends[line] - terms, changes.sums)
                logits.data[start + line] = self.finish(changes.sums, terms, changes.later_sums)
        return logits

    cdef float finish(self, const float *sums, Term *terms, float *later_sums) noexcept:
        """The later layers, which skip the inputs that were rectified to zero."""
        cdef Py_ssize_t number, count
        cdef int at
        for number in range(1, len(self.layers)):
            layer, count = <_Layer>self.layers[number], 0
            for at in range(layer.inputs):
                terms[count].input, terms[count].value = at, sums[at]
                count += sums[at] > 0
            memcpy(later_sums, layer.bias, layer.padded * sizeof(float))
            layer.add(terms, count, later_sums)
            sums = later_sums
        return sums[0]


@cython.final
cdef class _Changes:
    """For each line of a tile, how its features differ from those of the line before."""

    cdef Term *terms
    cdef Term *ends[TILE]
    cdef float *values  # each feature's latest
    cdef float *sums
    cdef float *later_sums

    def __cinit__(self, Py_ssize_t width):
        self.terms = <Term *>_zeroed(width, TILE * sizeof(Term))
        self.values = <float *>_zeroed(width, 3 * sizeof(float))
        self.sums, self.later_sums = self.values + width, self.values + 2 * width

    def __dealloc__(self):
        PyMem_Free(self.terms)
        PyMem_Free(self.values)

    cdef int gather(
        self, int feature, column, Py_ssize_t start, Py_ssize_t count, Py_ssize_t size
    ) except -1:
        cdef Vector values = None, places
        cdef float value, before = self.values[feature]
        cdef const double *own
        cdef double constant
        cdef Py_ssize_t line
        if isinstance(column, tuple):
            values, places = column
            if values is None or places is None or places.size != size:
                raise ValueError("a feature needs a place for each line")
            own = places.data + start
        elif isinstance(column, Vector):
            if (<Vector>column).size != size:
                raise ValueError("a feature needs a value for each line")
            own = (<Vector>column).data + start
        else:
            constant = column
            own, count = &constant, 1
        if not memcmp(own, own + 1, (count - 1) * sizeof(double)):
            count = 1
        for line in range(count):
            value = own[line] if values is None else values.data[place(own[line], values.size)]
            term = self.ends[line]
            term.input, term.value = feature, value - before
            self.ends[line] = term + (value != before)
            before = value
        self.values[feature] = before
        return 0
