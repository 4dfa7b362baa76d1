cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

ctypedef int64_t[::1] Row
ctypedef int64_t[:, ::1] Table

cdef int _OTHER, _LOWER, _UPPER, _DIGIT, _IDEOGRAPH, _LAST_CODE
cdef uint64_t _HASH_MASK, _FIRST_FACTOR, _SECOND_FACTOR
cdef int32_t[::1] _DESCRIPTIONS


@cython.locals(
    size=Py_ssize_t, count=Py_ssize_t, place=Py_ssize_t, owner=Py_ssize_t, total=uint64_t,
    words=Table, tallies=Table, ends=Table, text=str, character=Py_UCS4, previous=uint64_t,
    letter=uint64_t, described=int, before=int, kind=int, opens_part=bint,
)
cpdef split_words(strings, bint names=*)

cdef int _described(int code) except -1

@cython.locals(view=Row, at=Py_ssize_t)
cpdef hash32(values)

cdef uint64_t _mix(uint64_t value) noexcept
