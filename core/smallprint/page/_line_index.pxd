cimport cython


@cython.final
cdef class LineIndex:
    cdef tuple _lines, _prose
    cdef list _line_of

    cpdef Py_ssize_t index(self, Py_ssize_t atom) except -1

    cpdef tuple lines_in(self, Py_ssize_t start, Py_ssize_t end)

    @cython.locals(first=Py_ssize_t, stop=Py_ssize_t, text=str)
    cpdef str text(self, Py_ssize_t start, Py_ssize_t end)
