cimport cython

from smallprint.page.structure cimport Structure as Tree


@cython.final
cdef class _Icons:
    cdef readonly Tree tree
    cdef readonly list candidates
    cdef readonly object cells
    cdef object _page, _marks
    cdef dict _signs, _items, _is_ticked, _telling
    cdef set _ticked_atoms, _named, _read_holders

    @cython.locals(row=Py_ssize_t, size=Py_ssize_t, tag=str, written=tuple)
    cdef list _find_candidates(self)
    cpdef _sign(self, row)
    cdef _find_item(self, icon)
    cpdef list _within(self, row)
