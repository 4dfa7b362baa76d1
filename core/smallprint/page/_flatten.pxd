# The count of atoms stays a Python integer, so that the columns share one object for each.
cimport cython


@cython.final
cdef class Attributes:
    cdef tuple _names, _values, _firsts, _stops
    cdef dict _rows_by_name

    @cython.locals(row=object, at=Py_ssize_t)
    cdef _index_names(self)

    @cython.locals(at=Py_ssize_t, found=str)
    cpdef get(self, Py_ssize_t index, name)

    cpdef tuple names(self, Py_ssize_t index)


@cython.final
cdef class _Walk:
    cdef list _tags, _parents, _leading_texts, _tails, _open_blocks, _rows
    cdef list depths, starts, ends, stops, texts, owners, tail_of, line_ends, line_blocks
    cdef set _placeholders
    cdef dict by_tag
    cdef object _atoms
    cdef Py_ssize_t deepest, _depth, _line_start
    cdef bint _is_preformatted

    @cython.locals(row=Py_ssize_t, current=Py_ssize_t, count=Py_ssize_t, parent=Py_ssize_t)
    cdef run(self)

    cdef _enter(self, Py_ssize_t row)

    @cython.locals(block=Py_ssize_t)
    cdef Py_ssize_t _leave(self, Py_ssize_t row, Py_ssize_t next_row) except -1

    cdef _add_atom(self, text, owner, tail_of)

    cdef _end_line(self)


@cython.locals(attributes=Attributes, classes=list, walk=_Walk)
cpdef flatten(roots, limits)

@cython.locals(rows=list)
cdef _add_row(dict rows_by_name, name, row)
