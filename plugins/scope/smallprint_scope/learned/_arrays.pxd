cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t

ctypedef int64_t[:] Integers
ctypedef double[:, :] Doubles
ctypedef uint8_t[:] Flags
ctypedef uint64_t[:] Keys

cdef uint64_t _FACTOR


@cython.locals(numbers=tuple, view=Integers, result=object, at=Py_ssize_t)
cpdef integers(values)

@cython.locals(
    size=Py_ssize_t, listed=Keys, table=Integers, view=Integers, bits=int, mask=uint64_t,
    slot=uint64_t, at=Py_ssize_t,
)
cpdef first_alike(keys)

@cython.locals(view=Doubles, steps=object, at=Py_ssize_t)
cpdef range_sums(Integers firsts, Integers stops, double[:] values, Integers groups, count, size)

@cython.locals(view=Integers, found=object, flags=Flags, at=Py_ssize_t, last=Py_ssize_t)
cpdef latest(marked)

@cython.locals(view=Integers, found=object, flags=Flags, row=Py_ssize_t)
cpdef nearest_ancestor(Integers parents, wanted)

@cython.locals(view=Integers, found=object, seen=Integers, at=Py_ssize_t)
cpdef turns(Integers firsts)
