cimport cython


@cython.final
cdef class Elements:
    cdef readonly object nodes, limits, attributes
    cdef readonly dict by_tag, by_name, positions
    cdef dict _sets, _values, _children
    cdef long long _steps
    cdef double _most_steps

    @cython.locals(value=str, values=list)
    cpdef named(self, str name)
    cpdef frozenset having(self, list names)
    cpdef spend(self, Py_ssize_t steps)
