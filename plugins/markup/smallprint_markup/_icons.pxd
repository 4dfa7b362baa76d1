cimport cython

from smallprint.page.structure cimport Structure as Tree


@cython.final
cdef class _Icons:
    cdef readonly Tree tree
    cdef readonly list candidates
    cdef object _page
    cdef dict _signs, _is_ticked, _telling, _grids, _numbers, _first_ticks
    cdef set _ticked_atoms

    @cython.locals(row=Py_ssize_t)
    cdef list _find_candidates(self)
