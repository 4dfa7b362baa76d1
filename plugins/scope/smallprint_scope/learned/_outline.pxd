cimport cython
from libc.stdint cimport int64_t

ctypedef int64_t[:, ::1] Table

cdef dict _CODES
cdef int64_t _FIRST_IMPLIED


@cython.locals(view=Table, atom=Py_ssize_t, text=str)
cdef _count_by_atom(tuple prose, starts, ends)

@cython.locals(
    tags=tuple, parents=tuple, starts=tuple, ends=tuple, view=Table, counts=Table, row=Py_ssize_t,
    parent=Py_ssize_t, start=Py_ssize_t, end=Py_ssize_t,
)
cdef _read_nodes(nodes, by_atom)
