cimport cython

cdef Py_ssize_t _MOST_ANCESTORS, _LONGEST_SELECTORS


@cython.final
@cython.no_gc
cdef class Compound:
    cdef str tag
    cdef bint is_parent
    cdef list classes, ids


@cython.final
cdef class StyleSheets:
    cdef readonly set hiding
    cdef dict _sources, _selectors, _ruled_classes
    cdef tuple _tags, _classes, _parents
    cdef object _attribute
    cdef Py_ssize_t _count

    @cython.locals(classes=str, rules=list, names=list, name=str, compounds=list)
    cpdef tuple rules_for(self, Py_ssize_t row)

    @cython.locals(found=list)
    cdef list _selectors_of(self, str name)

    @cython.locals(steps=Py_ssize_t, ancestor=Compound)
    cdef bint _matches(self, Py_ssize_t row, list compounds) except -1

    @cython.locals(classes=str, name=str)
    cdef bint _is(self, Py_ssize_t row, Compound compound) except -1

    @cython.locals(applies=list, piece=str, head=str, brace=str, body=str, names=list)
    cdef _index(self, str source, unconditional)


cdef bint _matters(str body) except -1
cdef bint _may_hide(str body) except -1

@cython.locals(names=list, selector=str, start=Py_ssize_t, end=Py_ssize_t, sign=Py_UCS4)
cdef list _subjects(str head)

@cython.locals(selector=str, part=str, compounds=list, last=Compound, simple=bint, tags=Py_ssize_t)
cdef list _read(str name, position, str head, tuple facts, bint certain)
