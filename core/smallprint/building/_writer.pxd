cimport cython

from smallprint.building._context cimport BuildContext
from smallprint.building._inlines cimport InlineBuffer, is_blank, pictures_alone


@cython.final
cdef class LineWriter:
    cdef BuildContext _context
    cdef InlineBuffer buffer, _other_buffer
    cdef object _page, _locator, _paragraph, _tex_spans, link, _linked
    cdef tuple _lines, _tail_of
    cdef bytes _hidden
    cdef dict _before, _after, _joins
    cdef list parts
    cdef Py_ssize_t line, atom, bits, _linked_bits, first_atom, previous, _first_line, _last_line
    cdef bint _mark_hidden, in_hidden, _gathers_hidden

    cdef write(self, str text, row)
    cdef add_text(self, str text)
    cdef show(self, shown)
    cdef add_inline(self, inline)
    cdef add_block(self, block)
    cdef bint starts_hidden_run(self, str text) except -1
    @cython.locals(first=Py_ssize_t, before=Py_ssize_t, parts=list, follows=bint)
    cdef flush(self)
    cdef _write(self, str text, bint is_first, bint is_last)
    @cython.locals(first=Py_UCS4, touches=bint)
    cdef str _join(self, str text)
    cdef _choose_buffer(self)
    cdef _swap_buffers(self)
    cdef tuple _take(self)
    cdef _style(self, Py_ssize_t bits)
