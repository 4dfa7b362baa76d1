cimport cython

cdef unsigned char _MEDIA, _SHAPE, _INERT


@cython.locals(prose=list, kinds=bytearray, atom=Py_ssize_t, text=str)
cdef _apply(table, list inert, bint from_noscript)

@cython.locals(sign=Py_UCS4)
cpdef bint may_have_unseen(str text) except -1

@cython.locals(
    prose=tuple, kinds=bytes, ends=list, blocks=list, lines=list, text=str, shows_media=bint,
    index=Py_ssize_t, atom=Py_ssize_t, start=Py_ssize_t, end=Py_ssize_t, first=Py_ssize_t,
    last=Py_ssize_t,
)
cdef tuple _read_lines(table, atoms)
