cimport cython

from smallprint.page._syntax cimport find, without_comments

cdef Py_ssize_t _LONGEST_VALUE


@cython.locals(facts=list, name=str, start=Py_ssize_t, colon=Py_ssize_t, end=Py_ssize_t)
cpdef tuple read_declarations(str block, str single=*)
