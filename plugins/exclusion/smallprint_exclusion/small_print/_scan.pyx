"""`_scan.py`, compiled: one pass that ends sentences, hashes their n-grams and sums the weights."""

from cpython.unicode cimport PyUnicode_DATA, PyUnicode_KIND, PyUnicode_READ
from libc.math cimport INFINITY
from libc.stdint cimport int8_t, int64_t, uint8_t, uint32_t

cdef uint32_t MULTIPLIER = 0x9E3779B1U
cdef Py_ssize_t ALPHABET_SIZE = 1 << 16


cdef struct Reader:
    const uint8_t *alphabet
    const int8_t *weights
    int shift
    uint32_t h1, h2, h3, h4  # the hashes of the last one to four codes
    int64_t total, length


cdef struct Text:
    int kind
    void *data
    Py_ssize_t size


def scan(texts, bytes alphabet not None, bytes weights not None, double unit, double bias):
    cdef Reader reader
    cdef Py_ssize_t size = len(weights)
    if len(alphabet) != 2 * ALPHABET_SIZE or not 1 < size <= 1 << 30 or size & (size - 1):
        raise ValueError("the alphabet or the weights have the wrong size")
    reader.alphabet, reader.weights = alphabet, <const int8_t *><const char *>weights
    reader.shift = 33 - len(weights).bit_length()
    reader.h1 = reader.h2 = reader.h3 = reader.h4 = 1
    reader.total = reader.length = 0
    pad(&reader)

    cdef list wholes = [], bests = [], sentences = [], firsts = []
    cdef str string
    cdef Text text
    cdef Py_ssize_t start
    cdef int64_t total, length
    cdef double odds, best
    for string in texts:
        text = Text(size=len(string), kind=PyUnicode_KIND(string), data=PyUnicode_DATA(string))
        firsts.append(len(sentences))
        start = total = length = 0
        best = -INFINITY
        while start >= 0:
            start = read_sentence(&reader, &text, start)
            odds = log_odds(reader.total, reader.length, unit, bias)
            sentences.append(odds)
            best, total, length = max(best, odds), total + reader.total, length + reader.length
        odds = log_odds(total, length, unit, bias)
        wholes.append(odds)
        bests.append(max(best, odds))
    return wholes, bests, sentences, firsts


cdef inline double log_odds(int64_t total, int64_t length, double unit, double bias):
    return bias + unit * total / ((length + 60) / 10.0)


cdef Py_ssize_t read_sentence(Reader *shared, Text *text, Py_ssize_t start) noexcept:
    """Total one sentence with its gaps. Gives the start of the next, or -1."""
    cdef Reader reader = shared[0]  # a copy can stay in registers
    cdef Py_ssize_t at, following = -1
    cdef uint32_t code
    reader.total = reader.length = 0
    add(&reader, c"\r" if start else c"\n")
    add(&reader, c" ")
    for at in range(start, text.size):
        code = PyUnicode_READ(text.kind, text.data, at)
        if code >= ALPHABET_SIZE:
            add(&reader, 0xD7C0 + (code >> 10))
            code = 0xDC00 + (code & 0x3FF)
        add(&reader, code)
        if <Py_UCS4>code in ".!?。！？":
            following = next_sentence(text, at)
            if following >= 0:
                break
    pad(&reader)
    shared[0] = reader
    return following


cdef Py_ssize_t next_sentence(Text *text, Py_ssize_t stop) noexcept:
    """The rule of `_sentences.py`, for the stop at this place."""
    cdef bint spaced = letter(text, stop + 1) == " "
    cdef Py_UCS4 after = letter(text, stop + 1 + spaced)
    cdef Py_UCS4 first = letter(text, stop - 3)
    cdef Py_UCS4 second = letter(text, stop - 2)
    cdef Py_UCS4 third = letter(text, stop - 1)
    if after.isspace():
        return -1
    if letter(text, stop) in "。！？" and after not in "”’」』）":
        return stop + 1 + spaced
    if not spaced or is_small(after) or after.isdecimal():
        return -1
    if first == " ":
        return stop + 2 if is_small(second) and is_small(third) else -1
    if first.isspace() or second.isspace() or second == "." or third.isspace():
        return -1
    return stop + 2


cdef inline Py_UCS4 letter(Text *text, Py_ssize_t at) noexcept:
    if 0 <= at < text.size:
        return PyUnicode_READ(text.kind, text.data, at)
    return 32 if at == -1 else 9  # the gaps around a text


cdef inline bint is_small(Py_UCS4 found) noexcept:
    return 97 <= <uint32_t>found <= 122


cdef inline void pad(Reader *reader) noexcept:
    add(reader, c" ")
    add(reader, c"\t")
    add(reader, c"\t")
    add(reader, c"\t")


cdef inline void add(Reader *reader, uint32_t unit) noexcept:
    cdef uint32_t code = reader.alphabet[2 * unit] | reader.alphabet[2 * unit + 1] << 8
    cdef uint32_t h5 = (reader.h4 + code) * MULTIPLIER
    reader.h4 = (reader.h3 + code) * MULTIPLIER
    reader.h3 = (reader.h2 + code) * MULTIPLIER
    reader.h2 = (reader.h1 + code) * MULTIPLIER
    reader.h1 = (1U + code) * MULTIPLIER
    reader.length += 1
    reader.total += (
        reader.weights[reader.h1 >> reader.shift]
        + reader.weights[reader.h2 >> reader.shift]
        + reader.weights[reader.h3 >> reader.shift]
        + reader.weights[reader.h4 >> reader.shift]
        + reader.weights[h5 >> reader.shift]
    )
