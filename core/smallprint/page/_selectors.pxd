cimport cython

from smallprint.page._syntax cimport closing_bracket, split


@cython.final
cdef class Selector:
    cdef readonly str text
    cdef int views
    cdef list names, ancestors
    cdef bint is_plain, is_valid, may_match, is_dormant
    cdef set _page_names
    cdef int _ids, _classes, _tags

    @cython.locals(key=str, name=str)
    cdef str key(self)

    @cython.locals(at=Py_ssize_t, size=Py_ssize_t, sign=Py_UCS4, combinator=Py_UCS4, is_between=bint)
    cdef _read(self, str text)

    @cython.locals(sign=Py_UCS4, start=Py_ssize_t, end=Py_ssize_t, name=str)
    cdef Py_ssize_t _read_part(self, str text, Py_ssize_t at) except -1

    cdef _need(self, str name)

    cdef Py_ssize_t _read_attribute(self, str text, at, str name, Py_ssize_t end) except -1

    cdef Py_ssize_t _read_pseudo_class(self, str text, str name, Py_ssize_t end) except -1


@cython.locals(sign=Py_UCS4, size=Py_ssize_t)
cdef Py_ssize_t _name_end(str text, Py_ssize_t at) except -1

@cython.locals(selector=Selector, text=str, stripped=str, found=list)
cpdef list read_selectors(str selectors, set page_names)

@cython.locals(name=str)
cdef bint _opens_with_absent_class(str text, set page_names) except -1
