cimport cython

cdef Py_ssize_t _MOST_ANCESTORS, _LONGEST_SELECTORS


cdef class StyleSheets:
    cdef readonly set hiding
    cdef dict _sources, _rules, _candidates
    cdef tuple _tags, _classes, _parents
    cdef list _names
    cdef object _attribute
    cdef Py_ssize_t _count

    @cython.locals(tag=str, classes=str, rules=list, names=set)
    cpdef tuple rules_for(self, Py_ssize_t row)

    @cython.locals(names=set)
    cdef set _names_of(self, Py_ssize_t row)

    @cython.locals(steps=Py_ssize_t, tag=str, is_parent=bint)
    cdef bint _has_ancestors(self, Py_ssize_t row, tuple ancestors) except -1

    cdef list _named_rules(self, str name)

    @cython.locals(applies=list, piece=str, head=str, brace=str, body=str, names=list)
    cdef _index(self, str source, unconditional)


cdef bint _matters(str body) except -1
cdef bint _may_hide(str body) except -1
