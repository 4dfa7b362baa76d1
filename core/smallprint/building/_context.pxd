cimport cython

from smallprint.page.structure cimport Structure


@cython.final
cdef class BuildContext(Structure):
    cdef readonly object fates, meanings, media, address, limits
    cdef public object fate
    cdef readonly list review
    cdef public Py_ssize_t table_cells, heading_level
    cdef readonly Py_ssize_t repeated_characters
    cdef readonly dict roles, _numbers
    cdef readonly frozenset styled_rows

    cpdef count_repeat(self, address)
