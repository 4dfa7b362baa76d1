cimport cython

from smallprint.page.structure cimport Structure as Tree


@cython.final
cdef class SeriesFinder:
    cdef Tree _tree
    cdef object _page
    cdef tuple _shapes, _series
    cdef dict _fields, __dict__
    cdef set _declared_names, _priced, _price_starts

    cdef _card(self, row, lines)
    cdef _field(self, line)
