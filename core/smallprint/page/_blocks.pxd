cimport cython


@cython.final
cdef class Declarations:
    cdef readonly tuple facts
    cdef readonly long long names, active, unresolved
