cimport cython

cdef Py_ssize_t _NEARBY_ATOMS


@cython.locals(start=Py_ssize_t, end=Py_ssize_t)
cdef bint _is_near(target, tuple starts, tuple ends, kept) except -1
