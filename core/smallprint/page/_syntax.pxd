cimport cython


@cython.locals(sign=Py_UCS4, size=Py_ssize_t)
cpdef Py_ssize_t find(str text, Py_ssize_t at, Py_UCS4 one, Py_UCS4 other) except -1

@cython.locals(parts=list, start=Py_ssize_t, end=Py_ssize_t, size=Py_ssize_t)
cpdef list split(str text, Py_UCS4 separator)

@cython.locals(sign=Py_UCS4, size=Py_ssize_t, depth=Py_ssize_t)
cpdef Py_ssize_t closing_bracket(str text, Py_ssize_t at) except -1

@cython.locals(sign=Py_UCS4, start=Py_ssize_t, at=Py_ssize_t, end=Py_ssize_t, size=Py_ssize_t)
cpdef str without_comments(str text)

@cython.locals(sign=Py_UCS4, size=Py_ssize_t)
cdef Py_ssize_t _skip(str text, Py_ssize_t at) except -1

cdef Py_ssize_t _after(str text, str ending, Py_ssize_t at) except -1
