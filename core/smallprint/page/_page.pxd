cimport cython


@cython.final
cdef class Node:
    cdef object _page, _index
