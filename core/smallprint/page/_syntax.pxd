cimport cython


cpdef bint is_transparent(str text) except -1

@cython.locals(sign=Py_UCS4)
cdef Py_ssize_t _skip(str text, Py_ssize_t at) except -1

@cython.locals(sign=Py_UCS4, size=Py_ssize_t, depth=Py_ssize_t)
cpdef Py_ssize_t closing_bracket(str text, Py_ssize_t at) except -1

@cython.locals(
    parts=list, start=Py_ssize_t, at=Py_ssize_t, size=Py_ssize_t, sign=Py_UCS4, wanted=Py_UCS4
)
cpdef list split(str text, str separator)
