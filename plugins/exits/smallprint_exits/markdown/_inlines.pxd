cimport cython

from smallprint_exits.markdown._escaping cimport destination, escape

cdef int _LINK_LEVEL, _LAST_LEVEL, _TEXT, _REFERENCE, _OPEN, _CLOSE


@cython.final
@cython.no_gc
cdef class _Run:
    cdef str text
    cdef bint code
    cdef tuple styles


@cython.final
cdef class _Line:
    cdef object _writer
    cdef bint _in_cell, _dollars

    cpdef str write(self, inlines, str line_break)
    cdef _Run _run(self, inlines, Py_ssize_t index, str line_break)

    @cython.locals(run=_Run, styles=list, tokens=list, start=Py_ssize_t, stop=Py_ssize_t)
    cdef list _tokens(self, list runs, int level)

    @cython.locals(run=_Run)
    cdef list _enclosed(self, list runs, int level, style)

    @cython.locals(run=_Run, text=str)
    cdef tuple _words(self, list runs, bint code, script)


cdef Py_ssize_t _dollars(part) except -1

@cython.locals(run=_Run, first=_Run, last=_Run, text=str)
cdef tuple _split_spaces(list runs)

@cython.locals(token=tuple, text=str, role=int, before=str, parts=list, index=Py_ssize_t)
cdef str _join(list tokens)
