cimport cython


cdef class Structure:
    cdef readonly object page, tags
    cdef readonly tuple classes, parents, starts, ends, stops, prose, owners

    cpdef str raw_prose(self, Py_ssize_t row)

    @cython.locals(start=Py_ssize_t, end=Py_ssize_t)
    cpdef Py_ssize_t atom_count(self, Py_ssize_t row) except -1

    @cython.locals(atom=Py_ssize_t)
    cpdef list worded(self, Py_ssize_t start, Py_ssize_t end)

    @cython.locals(rows=list)
    cpdef list ancestors(self, Py_ssize_t row, Py_ssize_t most)

    cpdef number(self, row, name)
