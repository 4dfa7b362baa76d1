cimport cython

cdef bytes _IS_SIGN
cdef frozenset _WIDE_SIGNS
cdef Py_ssize_t _LONGEST_NUMBER


@cython.locals(
    signs=list, numbers=list, has_brackets=bint, is_sign=bint, position=Py_ssize_t, atom=Py_ssize_t,
    last=Py_UCS4, before_last=Py_UCS4, character=Py_UCS4, code=cython.uint, text=str,
)
cpdef tuple scan(tuple prose)
