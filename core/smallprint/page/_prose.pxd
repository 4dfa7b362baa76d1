cimport cython

cdef unsigned char _MEDIA, _SHAPE


@cython.locals(
    prose=tuple, kinds=bytes, ends=list, blocks=list, lines=list, text=str, shows_media=bint,
    index=Py_ssize_t, atom=Py_ssize_t, start=Py_ssize_t, end=Py_ssize_t, first=Py_ssize_t,
    last=Py_ssize_t,
)
cdef tuple _read_lines(table, atoms)
