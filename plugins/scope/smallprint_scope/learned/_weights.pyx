# cython: cdivision=True, infer_types=True
"""`_weights.py` as typed loops. Every size and index that comes from a file is checked here."""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.math cimport INFINITY, NAN
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy

from smallprint_scope.learned._vectors cimport FLOAT, INTEGER, Vector, empty, filled, place

# Compilers do not keep these sums in registers unless they are written as vectors.
cdef extern from *:
    """
    typedef struct { int input; float value; } Term;

    #ifdef __GNUC__
    #define LANES(bytes) __attribute__((vector_size(bytes), aligned(4), may_alias))
    #else
    #define LANES(bytes)
    #define __builtin_prefetch(address)
    #endif

    #define DEFINE_ADD_STRIP(name, bytes) \\
    static void name(const float *weights, const Term *terms, Py_ssize_t count, float *sums) { \\
        typedef float Lanes LANES(bytes); \\
        enum { PARTS = 32 * sizeof(float) / sizeof(Lanes) }; \\
        Lanes strip[PARTS] = {0}; \\
        for (const Term *term = terms; term < terms + count; term++) { \\
            const Lanes *row = (const Lanes *)weights + (size_t)term->input * PARTS; \\
            for (int part = 0; part < PARTS; part++) strip[part] += row[part] * term->value; \\
        } \\
        for (int part = 0; part < PARTS; part++) ((Lanes *)sums)[part] += strip[part]; \\
    }

    DEFINE_ADD_STRIP(add_narrow, 16)
    #if defined(__GNUC__) && defined(__x86_64__) && defined(__linux__)
    __attribute__((target("avx"))) DEFINE_ADD_STRIP(add_wide, 32)
    #define add_strip (__builtin_cpu_supports("avx") ? add_wide : add_narrow)
    #else
    #define add_strip add_narrow
    #endif
    """
    ctypedef struct Term:
        int input
        float value

    # Adds the terms' rows of a strip to its sums. Either width rounds alike.
    void add_strip(const float *weights, const Term *terms, Py_ssize_t count, float *sums)
    void prefetch "__builtin_prefetch"(const void *address)

cdef enum:
    STRIP = 32  # outputs whose sums stay in registers
    AHEAD = 16  # rows of a lexicon that are fetched before they are read
    TILE = 32  # lines whose features are gathered together
    RESTART = 8 * TILE  # lines after which rounding errors are dropped


cdef void *_zeroed(size_t count, size_t size) except NULL:
    cdef void *memory = PyMem_Calloc(count, size)
    if memory == NULL:
        raise MemoryError
    return memory


@cython.final
cdef class _Numbers:
    """Reads a `Stored` array where it lies."""

    cdef bytes data
    cdef const unsigned char *start
    cdef Py_ssize_t width, size
    cdef bint is_whole

    def __cinit__(self, array):
        if array.type not in ("f2", "f4", "f8", "i4", "i8"):
            raise ValueError("the array does not hold numbers")
        self.data, self.width, self.is_whole = array.data, int(array.type[1]), array.type[0] == "i"
        self.size, self.start = len(self.data) // self.width, self.data

    cdef inline double at(self, Py_ssize_t index) noexcept:
        cdef const unsigned char *start = self.start + index * self.width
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
    cdef list columns = [empty(rows.size, FLOAT) for _ in range(width)]
    for at in range(rows.size):
        if at + AHEAD < rows.size:
            prefetch(numbers.start + place(rows.data[at + AHEAD], height) * width * numbers.width)
        first = place(rows.data[at], height) * width
        for column in range(width):
            (<Vector>columns[column]).data[at] = numbers.at(first + column)
    return columns


cdef struct Run:
    uint32_t used  # a bit for each of 32 slots
    uint32_t before  # how many earlier slots are used


@cython.final
cdef class SlotTable:
    """A bit for each slot, so the table is small enough to stay in the processor's cache."""

    cdef Run *runs
    cdef uint32_t *occupied  # a bit for each run, which spares a short list most reads of `runs`
    cdef uint32_t *places  # by rank; not needed for a list that is in order, as a trained one is
    cdef int size

    def __cinit__(self, int size, Vector slots not None):
        cdef Py_ssize_t at, slot, last = -1
        cdef bint in_order = True
        cdef uint32_t count = 0
        if size < 0:
            raise ValueError("a table cannot have this size")
        self.size, self.runs = size, <Run *>_zeroed(size // 32 + 1, sizeof(Run))
        self.occupied = <uint32_t *>_zeroed(size // 1024 + 1, sizeof(uint32_t))
        for at in range(slots.size):
            slot = place(slots.data[at], size)
            self.occupied[slot >> 10] |= 1U << (slot >> 5 & 31)
            self.runs[slot >> 5].used |= 1U << (slot & 31)
            in_order, last = in_order and slot > last, slot
        for at in range(size // 32 + 1):
            self.runs[at].before = count
            count += _count_bits(self.runs[at].used)
        if not in_order:
            self.places = <uint32_t *>_zeroed(count, sizeof(uint32_t))
            for at in range(slots.size):
                self.places[self.rank(place(slots.data[at], size))] = at

    def __dealloc__(self):
        PyMem_Free(self.runs)
        PyMem_Free(self.occupied)
        PyMem_Free(self.places)

    cdef inline uint32_t rank(self, Py_ssize_t slot) noexcept:
        cdef Run run = self.runs[slot >> 5]
        return run.before + _count_bits(run.used & ((1U << (slot & 31)) - 1))

    def find(self, Vector slots not None):
        cdef Vector known = empty(slots.size, INTEGER), places = empty(slots.size, INTEGER)
        cdef Py_ssize_t at, slot, count = 0
        # With the table read in a pass of its own, the cache's misses overlap.
        for at in range(slots.size):
            slot = place(slots.data[at], self.size)
            occupied = self.occupied[slot >> 10] >> (slot >> 5 & 31) & 1
            used = self.runs[(slot >> 5) * occupied].used
            places.data[at] = <int>(used >> (slot & 31) & occupied)
        for at in range(slots.size):
            known.data[count] = at
            count += <int>places.data[at]
        known.size = places.size = count
        for at in range(count):
            rank = self.rank(place(slots.data[<Py_ssize_t>known.data[at]], self.size))
            places.data[at] = rank if self.places == NULL else self.places[rank]
        return known, places


cdef inline uint32_t _count_bits(uint32_t bits) noexcept:
    bits -= bits >> 1 & 0x55555555U
    bits = (bits & 0x33333333U) + (bits >> 2 & 0x33333333U)
    return ((bits + (bits >> 4)) & 0x0F0F0F0FU) * 0x01010101U >> 24


@cython.final
cdef class _Layer:
    """Weights in strips of outputs. The outputs are padded with zeros to whole strips."""

    cdef char *memory
    cdef float *weights  # in `memory`, from the start of a line of the cache
    cdef float *bias
    cdef Py_ssize_t inputs, outputs, padded

    def __cinit__(self, weights, bias):
        cdef _Numbers table = _Numbers(weights), offsets = _Numbers(bias)
        cdef Py_ssize_t row, column
        self.inputs, self.outputs = <int>weights.shape[0], offsets.size
        if not table.size or self.inputs <= 0 or table.size != int(weights.shape[0]) * offsets.size:
            raise ValueError("the bias does not fit the layer")
        self.padded = (self.outputs + STRIP - 1) // STRIP * STRIP
        self.memory = <char *>_zeroed(self.inputs * self.padded + 16, sizeof(float))
        self.weights = <float *>(self.memory + -<size_t>self.memory % 64)
        self.bias = <float *>_zeroed(self.padded, sizeof(float))
        for column in range(self.outputs):
            self.bias[column] = offsets.at(column)
            strip = self.weights + column // STRIP * STRIP * self.inputs + column % STRIP
            for row in range(self.inputs):
                strip[row * STRIP] = table.at(row * self.outputs + column)

    def __dealloc__(self):
        PyMem_Free(self.memory)
        PyMem_Free(self.bias)

    cdef void add(self, const Term *terms, Py_ssize_t count, float *sums) noexcept:
        """Add the terms' rows of weights to the sums."""
        cdef Py_ssize_t first
        for first in range(0, self.padded, STRIP):
            add_strip(self.weights + first * self.inputs, terms, count, sums + first)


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
        cdef list features = list(columns)
        cdef _Layer first = self.layers[0]
        if len(features) != first.inputs:
            raise ValueError("the first layer does not fit the features")
        cdef Vector logits = empty(size, FLOAT)
        cdef _Changes changes = _Changes(self.widest)
        cdef Py_ssize_t start, count, line, feature
        for feature in range(first.inputs):
            features[feature] = _read_column(features[feature], size, &changes.features[feature])
        for start in range(0, size, TILE):
            count = min(size - start, TILE)
            if start % RESTART == 0:
                for feature in range(first.inputs):
                    changes.features[feature].latest = 0
                memcpy(changes.sums, first.bias, first.padded * sizeof(float))
            for line in range(count):
                changes.ends[line] = changes.terms + line * self.widest
            for feature in range(first.inputs):
                changes.gather(feature, start, count)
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


cdef struct Feature:
    const double *by_line  # its values, or the places of its `shared` ones; NULL if it has one
    const double *shared
    Py_ssize_t shared_count
    float latest


cdef object _read_column(column, Py_ssize_t size, Feature *feature):
    """Point `feature` at the column's numbers, and give what must live as long as it is used."""
    cdef Vector shared = None, by_line = None
    if isinstance(column, Vector):
        by_line = column
    elif isinstance(column, tuple):
        shared, by_line = <Vector?>column[0], <Vector?>column[1]
    else:
        shared = filled(1, FLOAT, column)
    if by_line is not None:
        if by_line.size != size:
            raise ValueError("a feature needs a value for each line")
        feature.by_line = by_line.data
    if shared is not None:
        if not shared.size:
            raise ValueError("a feature needs a value for each line")
        feature.shared, feature.shared_count = shared.data, shared.size
    return shared, by_line


@cython.final
cdef class _Changes:
    """For each line of a tile, how its features differ from those of the line before."""

    cdef Feature *features
    cdef Term *terms
    cdef Term *ends[TILE]
    cdef float *sums
    cdef float *later_sums

    def __cinit__(self, Py_ssize_t width):
        self.features = <Feature *>_zeroed(width + 2, sizeof(Feature))
        self.terms = <Term *>_zeroed(width, TILE * sizeof(Term))
        self.sums = <float *>_zeroed(width, 2 * sizeof(float))
        self.later_sums = self.sums + width

    def __dealloc__(self):
        PyMem_Free(self.features)
        PyMem_Free(self.terms)
        PyMem_Free(self.sums)

    cdef inline int gather(self, int number, Py_ssize_t start, Py_ssize_t count) except -1:
        cdef Feature feature = self.features[number]
        cdef double zero = 0
        cdef const double *own = &zero if feature.by_line == NULL else feature.by_line + start
        cdef const double *upcoming = self.features[number + 2].by_line
        cdef float value
        cdef Py_ssize_t line
        if upcoming != NULL:
            for line in range(start, start + count, 8):
                prefetch(upcoming + line)
        if feature.by_line == NULL or not memcmp(own, own + 1, (count - 1) * sizeof(double)):
            count = 1
        for line in range(count):
            if feature.shared == NULL:
                value = own[line]
            elif line and own[line] == own[line - 1]:
                continue
            else:
                value = feature.shared[place(own[line], feature.shared_count)]
            term = self.ends[line]
            term.input, term.value = number, value - feature.latest
            self.ends[line] = term + (value != feature.latest)
            feature.latest = value
        self.features[number].latest = feature.latest
        return 0
