cimport cython

cdef str _BLANK, _UNSEEN
cdef Py_UCS4 _FIRST_CJK
cdef object _allocate, _set_text, _set_style


cpdef bint is_blank(str text) except -1
cpdef list pictures_alone(tuple inlines)


@cython.final
cdef class InlineBuffer:
    cdef list _inlines, _parts
    cdef object _style
    cdef bint _after_space, _gap, _line_ended, _wrapped

    @cython.locals(is_code=bint, wrapped=bint, gap=bint)
    cpdef add_text(self, str text, style)

    cpdef add(self, inline)
    cpdef keep_apart(self)
    cpdef add_space(self, following)

    @cython.locals(last=str)
    cpdef bint ends_with_space(self) except -1

    cpdef end_line(self)
    cpdef remove_space(self)
    cpdef bint ends_with_break(self) except -1

    @cython.locals(text=str, inlines=list, taken=list)
    cpdef tuple take(self)

    cdef _break_line(self)
    cdef tuple _unwrap(self, str text)
    cdef _close_run(self)


cdef _new_text(str text, style)
cdef bint _are_equal(one, other) except -1

@cython.locals(space=Py_UCS4)
cdef str _collapse(str text)

@cython.locals(character=Py_UCS4)
cdef bint _has_cjk(str text) except -1

cdef bint _is_unspaced(Py_UCS4 character) except -1
cdef bint _would_fuse(Py_UCS4 before, Py_UCS4 after) except -1

@cython.locals(text=str)
cdef _append_run(list taken, run)

@cython.locals(text=str)
cdef _trim_end(list taken)
