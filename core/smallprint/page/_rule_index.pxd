cimport cython

from smallprint.page._blocks cimport Declarations
from smallprint.page._elements cimport Elements
from smallprint.page._selectors cimport Selector
from smallprint.page._style_sheets cimport Rule


@cython.final
@cython.no_gc
cdef class _Entry:
    cdef str text
    cdef Rule rule
    cdef object used
    cdef Declarations declarations
    cdef list forms


@cython.final
@cython.no_gc
cdef class _Form:
    cdef Selector selector
    cdef frozenset rows
    cdef list ancestors


@cython.final
cdef class RuleIndex:
    cdef readonly list notable
    cdef Elements _elements
    cdef object _sheets
    cdef tuple _tags, _parents
    cdef dict _entries, _keys, _tested
    cdef set _known_keys
    cdef list _waiting, _rules
    cdef long long _awaited
    cdef bint _has_shadow_roots

    @cython.locals(entry=_Entry, form=_Form, declarations=Declarations)
    cdef _add_rule(self, Rule rule, used, long long notable)

    @cython.locals(text=str, key=str, by_key=dict, entries=list)
    cdef list _index(self, Rule rule, used, Declarations declarations, str single)

    @cython.locals(selector=Selector, form=_Form)
    cdef list _forms(self, _Entry entry)

    @cython.locals(by_key=dict, entry=_Entry, active="long long")
    cpdef active_by_name(self, row)

    @cython.locals(by_key=dict, entry=_Entry, form=_Form)
    cpdef list matches(self, row, long long facts, str single)

    @cython.locals(f=_Form)
    cdef list _fitting(self, _Entry entry, row)

    @cython.locals(reached=list, rows=frozenset, steps=Py_ssize_t, parents=tuple)
    cdef bint _has_ancestors(self, _Form form, row) except -1

    cdef _match(self, _Entry entry, Selector selector, row)
