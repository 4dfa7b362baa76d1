cimport cython

cdef Py_ssize_t _LONGEST_PATH, _LONGEST_PREFIX


cdef class Locators:
    cdef tuple _tags, _parents, _depths, _stops
    cdef list _paths, _numbers, _places, _positions

    @cython.locals(missing=list, row=Py_ssize_t, parent=Py_ssize_t, path=str)
    cpdef str path(self, Py_ssize_t index)

    cdef str _by_position(self, Py_ssize_t row)

    cdef str _step(self, Py_ssize_t parent, Py_ssize_t row)

    @cython.locals(child=Py_ssize_t, stop=Py_ssize_t, elements=Py_ssize_t, latest=dict, tag=str)
    cdef _number_children(self, Py_ssize_t parent)
