cimport cython

from smallprint.page._blocks cimport Declarations
from smallprint.page._elements cimport Elements
from smallprint.page._selectors cimport Selector, read_selectors


@cython.final
cdef class _Rule:
    cdef list selectors
    cdef str written, body, _lowered
    cdef tuple layer
    cdef int views
    cdef object tree
    cdef bint _sets_all

    cdef bint may_set(self, str name) except -1


@cython.final
cdef class _Entry:
    cdef Selector selector
    cdef _Rule rule
    cdef object position
    cdef Declarations declarations
    cdef frozenset rows
    cdef list ancestors


@cython.final
cdef class RuleIndex:
    cdef list notable, _rules
    cdef set defined, _known_keys, _names
    cdef Elements _elements
    cdef object _sheets
    cdef tuple _tags, _parents
    cdef dict _entries, _keys, _tested
    cdef bint _has_shadow_roots

    @cython.locals(selector=Selector)
    cdef _define(self, _Rule rule)

    cdef _note(self, _Entry entry, long long facts)

    cdef _add_rule(self, tuple written, used, list rules)

    @cython.locals(entry=_Entry)
    cdef set generating_rows(self, str part)

    @cython.locals(rule=_Rule, selector=Selector, declarations=Declarations, by_key=dict)
    cdef dict _index(self, str single)

    @cython.locals(selector=Selector, elements=Elements)
    cdef frozenset _rows(self, _Entry entry)

    @cython.locals(by_key=dict, entry=_Entry, active="long long")
    cdef active_by_name(self, row)

    @cython.locals(by_key=dict, entry=_Entry)
    cdef list matches(self, row, long long facts, str single)

    cdef bint _fits(self, _Entry entry, row) except -1

    @cython.locals(reached=list, rows=frozenset, steps=Py_ssize_t, parents=tuple)
    cdef bint _has_ancestors(self, _Entry entry, row) except -1

    @cython.locals(selector=Selector)
    cdef _match(self, _Entry entry, row)
