cimport cython

from smallprint.page._class_index cimport Groups


@cython.final
cdef class Elements:
    cdef readonly object nodes, limits, attributes
    cdef readonly dict by_tag, positions
    cdef object _classes
    cdef Groups _ids
    cdef dict _sets, _values, _children
    cdef long long _steps
    cdef double _most_steps

    cpdef frozenset named(self, str name)
    cpdef frozenset having(self, list names)
    cpdef spend(self, Py_ssize_t steps)
