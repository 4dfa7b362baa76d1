cimport cython


@cython.locals(
    tags=tuple, classes=tuple, seen=dict, by_tag=dict, names=list, places=list, row=Py_ssize_t
)
cpdef class_names(page, list rows)

cdef str _other_names(page, row)
