cimport cython

from smallprint.building._context cimport BuildContext
from smallprint.building._frames cimport Frame, HeadingFrame
from smallprint.building._writer cimport LineWriter

cdef Py_ssize_t _DEEPEST_FRAME, _LARGEST_STYLED
cdef unsigned char _TEXT, _INERT, _BREAK, _MEDIA
cdef dict _BRACKETS
cdef frozenset _BOXES


@cython.final
cdef class Walker:
    cdef BuildContext _context
    cdef LineWriter _writer
    cdef Frame _frame
    cdef object _page, _runs, _notes, _thread, _appearance
    cdef tuple _written_tags
    cdef dict _titles, _units, _replaced_rows, _replaced_atoms
    cdef set _moved
    cdef list _outer_frames, _open, _alone
    cdef Py_ssize_t _row, _resume_at, _resume_row

    @cython.locals(
        prose=tuple, kinds=bytes, owners=tuple, fates=bytes, fate=int, kind=int,
        reached=Py_ssize_t, start=Py_ssize_t, end=Py_ssize_t, line=Py_ssize_t, atom=Py_ssize_t,
    )
    cpdef tuple walk_inside(self, outer)
    cdef _end_line(self, Py_ssize_t next_atom)
    cdef _move_to(self, row)
    @cython.locals(tag=str, is_block=bint, is_inline=bint, is_small=bint, own_line=bint)
    cdef bint _enter(self, row) except -1
    cdef _enter_inline(self, row, str tag, role)
    cdef _leave(self)
    cdef _frame_for(self, row, str tag, role)
