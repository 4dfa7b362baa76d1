cimport cython


@cython.locals(
    tags=tuple, classes=tuple, parents=tuple, stops=tuple, by_tag=dict, row=Py_ssize_t,
    parent=Py_ssize_t, child=Py_ssize_t, stop=Py_ssize_t, shape=Py_ssize_t,
)
cpdef find_siblings(nodes, index)

@cython.locals(name=str, stem=str, sign=Py_UCS4)
cdef str _leading_class(str classes)
