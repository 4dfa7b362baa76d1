cimport cython

cdef Py_ssize_t _LONGEST_DATE

@cython.locals(text=str)
cpdef list timed_blocks(page)
