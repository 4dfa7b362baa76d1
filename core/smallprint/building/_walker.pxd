cimport cython

from smallprint.building._context cimport BuildContext
from smallprint.building._frames cimport Frame, HeadingFrame
from smallprint.building._inlines cimport InlineBuffer, is_blank, pictures_alone

cdef Py_ssize_t _DEEPEST_FRAME, _LARGEST_STYLED
cdef unsigned char _TEXT, _INERT, _BREAK, _MEDIA
cdef dict _BRACKETS
cdef frozenset _BOXES


@cython.final
cdef class Walker:
    cdef BuildContext _context
    cdef object _page, _runs, _notes, _tags, _appearance, _locator, _thread
    cdef object _style, _tex_spans, _paragraph
    cdef tuple _written_tags, _classes, _parents, _stops, _starts, _ends
    cdef tuple _owners, _tail_of, _lines
    cdef bytes _hidden
    cdef dict _titles, _units, _before, _after, _roles, _joins, _replaced_rows, _replaced_atoms
    cdef set _moved
    cdef list _outer_frames, _open
    cdef Frame _frame
    cdef InlineBuffer _buffer
    cdef Py_ssize_t _row, _line, _atom, _resume_at, _first_atom, _previous, _first_line, _last_line
    cdef bint _mark_hidden, _in_hidden

    @cython.locals(
        prose=tuple, kinds=bytes, owners=tuple, fates=bytes, fate=int, kind=int,
        reached=Py_ssize_t, start=Py_ssize_t, end=Py_ssize_t, line=Py_ssize_t, atom=Py_ssize_t,
    )
    cpdef tuple walk_inside(self, outer)

    cdef _end_line(self, Py_ssize_t next_atom)

    @cython.locals(path=list)
    cdef _move_to(self, Py_ssize_t row)

    @cython.locals(
        tag=str, classes=str, context=BuildContext, is_block=bint, is_inline=bint, styled=bint, own_line=bint,
        start=Py_ssize_t, end=Py_ssize_t,
    )
    cdef bint _enter(self, Py_ssize_t row) except -1

    @cython.locals(tag=str, row=Py_ssize_t)
    cdef _leave(self)

    cdef _frame_for(self, row, str tag, role)

    @cython.locals(href=str)
    cdef _link(self, row, role)

    cdef _show(self, shown)
    cdef _note_if_hidden(self, str text)

    cdef _read_element(self, int kind, row)

    cdef _read_text(self, str text, bint is_first, bint is_last)

    cdef _read_lines(self, str text)

    @cython.locals(first=Py_UCS4, may_be_cents=bint)
    cdef str _join(self, str text)

    cdef _add_text_with_tex(self, str text)
    cdef _add_signs(self, signs)
    cdef bint _starts_hidden_run(self, str text) except -1
    cdef _read_media(self, row)
    cdef _add_text(self, str text)
    cdef _add_inline(self, inline)
    cdef _add_formula(self, formula, row)
    cdef _add_block(self, block)
    cdef _flush(self)

    @cython.locals(parts=list, before=Py_ssize_t)
    cdef _add_paragraph(self, tuple inlines, Py_ssize_t first_atom)

    cdef _joined(self, last, tuple inlines)

    @cython.locals(kinds=bytes, atom=Py_ssize_t)
    cdef bint _read_whole(self, row, role) except -1
