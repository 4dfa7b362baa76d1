cimport cython

from smallprint.page.structure cimport Structure as Tree

cdef Py_ssize_t _LONGEST_LABEL, _LONGEST_VALUE, _LARGEST_PAIR

cdef bint _are_short(str label, str value) except -1

@cython.locals(row=Py_ssize_t, reached=Py_ssize_t)
cdef Py_ssize_t _lines_around(Tree tree, Py_ssize_t start, Py_ssize_t end) except -1

@cython.locals(label=str, value=str)
cdef _joint(Tree tree, tuple lines, Py_ssize_t first, Py_ssize_t last)
