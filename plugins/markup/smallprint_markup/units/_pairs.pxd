cimport cython

from smallprint.page.structure cimport Structure as Tree

cdef Py_ssize_t _LONGEST_LABEL, _LONGEST_VALUE, _LARGEST_PAIR

cdef bint _are_short(str label, str value) except -1
cdef bint _leads_on(str last) except -1

@cython.locals(row=Py_ssize_t)
cdef list _lines_around(Tree tree, start, end)
