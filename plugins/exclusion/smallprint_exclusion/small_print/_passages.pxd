cimport cython

cdef unsigned char _BREAK
cdef Py_ssize_t _SHORTEST_LINKED_SENTENCE


cdef bint _may_matter(str text, bint linked) except -1


cdef class PagePassages:
    cdef object _page
    cdef tuple _prose
    cdef bytes _kinds
    cdef bytearray _content_lines, _unlinked
    cdef readonly list content, outside

    @cython.locals(
        found=list, text=str, linked=bint, lines=tuple, tags=tuple, place=Py_ssize_t,
        start=Py_ssize_t, end=Py_ssize_t, is_content=bint, several=bint,
    )
    cdef _cut(self, bytearray inside, bint every)

    @cython.locals(
        mask=bytearray, tags=tuple, starts=tuple, ends=tuple, row=Py_ssize_t, start=Py_ssize_t,
        end=Py_ssize_t, reached=Py_ssize_t, atom=Py_ssize_t,
    )
    cdef bytearray _find_unlinked(self)

    @cython.locals(atom=Py_ssize_t, text=str, has_link=bint)
    cdef bint _is_linked(self, Py_ssize_t start, Py_ssize_t end) except -1

    @cython.locals(found=list, start=Py_ssize_t, cut=Py_ssize_t, text=str)
    cdef list _split(self, Py_ssize_t first, Py_ssize_t end, block, place)

    @cython.locals(before=str, prose=tuple)
    cdef bint _ends_sentence(self, Py_ssize_t start, Py_ssize_t cut, Py_ssize_t end) except -1
