cimport cython

from smallprint.page._style_sheets cimport StyleSheets


cdef class Appearances:
    cdef StyleSheets _sheets
    cdef tuple _classes, _starts, _ends, _styled, _identified
    cdef list _known
    cdef object _attribute

    @cython.locals(classes=str, style=str, rules=tuple, small=bint)
    cpdef of(self, Py_ssize_t row)

    @cython.locals(distinct=set, hiding=set, found=set, rows=list, style=str)
    cpdef list concealing_rows(self)
