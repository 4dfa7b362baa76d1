cimport cython


@cython.final
cdef class BuildContext:
    cdef readonly object fates, address, images, limits, page, tags, tables
    cdef public object fate
    cdef readonly list review
    cdef public Py_ssize_t table_cells
    cdef readonly Py_ssize_t repeated_characters
    cdef readonly dict titles, before, after, item_numbers, icon_numbers
    cdef readonly set moved
    cdef readonly frozenset styled_rows, tex_rows
    cdef readonly tuple classes, parents, starts, ends, stops, prose, owners

    cpdef count_repeat(self, address)
    cpdef str raw_prose(self, Py_ssize_t row)

    @cython.locals(start=Py_ssize_t, end=Py_ssize_t)
    cpdef Py_ssize_t atom_count(self, Py_ssize_t row) except -1

    @cython.locals(rows=list)
    cpdef list ancestors(self, Py_ssize_t row, Py_ssize_t most)

    cpdef number(self, row, name)
