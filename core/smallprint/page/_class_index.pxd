cimport cython


@cython.final
cdef class ClassIndex:
    cdef readonly dict by_attribute
    cdef dict _by_name
    cdef list _distinct, _ends
    cdef str _joined

    @cython.locals(found=dict, names=str, name=str, rows=list, known=list)
    cpdef dict by_name(self)
