cimport cython


@cython.final
cdef class Groups:
    cdef dict latest
    cdef list _values, _earlier

    cdef add(self, key, value)

    @cython.locals(place=Py_ssize_t, found=list)
    cdef list get(self, key)


@cython.final
cdef class ClassIndex:
    cdef readonly list distinct
    cdef Groups _rows, _by_name
    cdef list _names
    cdef str _joined

    @cython.locals(names=str)
    cdef _group(self, tuple classes)

    @cython.locals(found=set, index=Py_ssize_t, start=Py_ssize_t, at=Py_ssize_t)
    cpdef list rows(self, fragments, where)

    @cython.locals(rows=list)
    cdef list _rows_of(self, attributes)
