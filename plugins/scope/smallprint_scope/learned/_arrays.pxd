cimport cython
from libc.stdint cimport int64_t, uint8_t

ctypedef int64_t[:] Integers
ctypedef double[:, :] Doubles
ctypedef uint8_t[:] Flags


@cython.locals(numbers=tuple, view=Integers, result=object, at=Py_ssize_t)
cpdef integers(values)

cpdef codes_of(tuple names, dict codes)

@cython.locals(view=Doubles, steps=object, at=Py_ssize_t)
cpdef range_sums(Integers firsts, Integers stops, double[:] values, Integers groups, count, size)

@cython.locals(view=Integers, found=object, flags=Flags, at=Py_ssize_t, last=Py_ssize_t)
cpdef latest(marked)

@cython.locals(view=Integers, found=object, flags=Flags, row=Py_ssize_t)
cpdef nearest_ancestor(Integers parents, wanted)

@cython.locals(view=Integers, found=object, seen=Integers, at=Py_ssize_t)
cpdef turns(Integers firsts)
