cimport cython

from smallprint.page._cascade cimport Cascade


@cython.final
cdef class Appearances:
    cdef readonly object sheets
    cdef Cascade _cascade
    cdef object _elements, _classes
    cdef tuple _starts, _ends
    cdef dict _known
    cdef bytearray _in_zero_font, _may_keep_spaces

    @cython.locals(blocks=tuple, is_small=bint)
    cpdef of(self, row)
