cimport cython


@cython.final
@cython.no_gc
cdef class Token:
    cdef readonly str text, role, tag


@cython.locals(parts=list, opened=list, token=Token, index=Py_ssize_t, start=Py_ssize_t)
cpdef str join(list tokens)

@cython.locals(before=str, token=Token)
cdef _keep_apart(list tokens, list parts, Py_ssize_t index)

@cython.locals(outer=Py_ssize_t)
cdef bint _works(list tokens, Py_ssize_t index, Py_ssize_t inwards, bint strict) except -1
