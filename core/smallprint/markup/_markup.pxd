cimport cython

cdef Py_ssize_t _NEARBY_ATOMS


@cython.locals(start=Py_ssize_t, end=Py_ssize_t, searched=Py_ssize_t, found=Py_ssize_t, place=Py_ssize_t)
cdef _near(targets, tuple starts, tuple ends, kept)
