cimport cython

cdef Py_ssize_t _LONGEST_PATH, _LONGEST_PREFIX


cdef class Locators:
    cdef tuple _tags, _parents, _depths, _stops
    cdef list _paths, _numbers, _places, _positions
    cdef dict _tests

    @cython.locals(missing=list, row=Py_ssize_t, parent=Py_ssize_t, path=str)
    cpdef str path(self, Py_ssize_t index)

    cdef str _by_position(self, Py_ssize_t row)

    cdef str _step(self, Py_ssize_t parent, Py_ssize_t row)

    @cython.locals(child=Py_ssize_t, stop=Py_ssize_t, elements=Py_ssize_t, latest=dict, tag=str)
    cdef _number_children(self, Py_ssize_t parent)


@cython.locals(ends=tuple, parents=tuple, row=Py_ssize_t)
cpdef Py_ssize_t enclosing_row(tuple owners, nodes, Py_ssize_t start, Py_ssize_t end) except? -1

@cython.locals(texts=tuple)
cpdef tuple origin_rows(atoms, nodes, Py_ssize_t start, Py_ssize_t end)
