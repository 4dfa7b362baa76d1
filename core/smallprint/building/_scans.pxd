cimport cython

cdef frozenset _ICON_NAMED_BY
cdef Py_ssize_t _NEAR


@cython.locals(
    tags=tuple, classes=tuple, starts=tuple, ends=tuple, prose=tuple, fates=bytearray, fate=int,
    rows=list, row=Py_ssize_t, start=Py_ssize_t, end=Py_ssize_t, tag=str, names=str,
    is_ligature=bint, is_drawn=bint, is_named=bint,
)
cpdef list icon_rows(context, Py_ssize_t root)

@cython.locals(atom=Py_ssize_t, stop=Py_ssize_t)
cpdef bint is_near(bytearray fates, int fate, Py_ssize_t start, Py_ssize_t end) except -1

@cython.locals(texts=list, text=str, joined=str, present=list, mark=str, index=Py_ssize_t)
cpdef list short_lines_with(tuple lines, Py_ssize_t longest, marks)
