cimport cython

from smallprint_exits.markdown._escaping cimport destination
from smallprint_exits.markdown._tokens cimport Token, join


@cython.final
@cython.no_gc
cdef class _Run:
    cdef str text, link, script
    cdef Token token
    cdef bint code
    cdef int emphases


@cython.final
cdef class InlineWriter:
    cdef str _line_break
    cdef object _text, _math, _media
    cdef bint _in_cell, _dollars

    @cython.locals(runs=list, tokens=list, index=Py_ssize_t)
    cpdef str write(self, inlines)

    cdef _Run _run(self, inlines, Py_ssize_t index)

    @cython.locals(run=_Run, present=int, group=list, inner=list)
    cdef _emphasise(self, list runs, int level, list tokens)

    @cython.locals(run=_Run, group=list, inner=list)
    cdef _links(self, list runs, list tokens)

    @cython.locals(run=_Run, group=list, tokens=list, text=str)
    cdef list _leaves(self, list runs)

    cdef str _verbatim(self, str markup)


@cython.locals(groups=list, start=Py_ssize_t, stop=Py_ssize_t)
cdef list _groups(list runs, list keys)

cdef Py_ssize_t _dollars(part) except -1

@cython.locals(
    run=_Run, first=_Run, last=_Run, solid=list, text=str, start=Py_ssize_t, stop=Py_ssize_t
)
cdef tuple _split_spaces(list runs)
