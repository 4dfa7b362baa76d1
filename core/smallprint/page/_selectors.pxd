cimport cython


@cython.final
@cython.no_gc
cdef class Selector:
    cdef readonly str text
    cdef readonly int views
    cdef readonly list names, ancestors
    cdef readonly bint is_plain, is_valid, has_element
    cdef int _ids, _classes, _tags

    @cython.locals(at=Py_ssize_t, size=Py_ssize_t, sign=Py_UCS4, combinator=Py_UCS4, is_between=bint)
    cdef _read(self, str text)

    @cython.locals(sign=Py_UCS4, start=Py_ssize_t, end=Py_ssize_t, name=str)
    cdef Py_ssize_t _read_part(self, str text, Py_ssize_t at) except -1

    cdef Py_ssize_t _read_pseudo_class(self, str text, str name, Py_ssize_t end) except -1


cdef Py_ssize_t _name_end(str text, Py_ssize_t at) except -1

@cython.locals(stem=str, sign=str, selector=Selector, name=str)
cpdef str subject_of(str text)

@cython.locals(selector=Selector)
cpdef list read_selector(str text)
