cimport cython

from smallprint.building._context cimport BuildContext

cdef Py_ssize_t _LONGEST_NAME, _LONGEST_DATE, _LONGEST_BYLINE, _LONGEST_LINE, _LARGEST_NAME


@cython.final
cdef class Author:
    cdef readonly Py_ssize_t row, start, end, line


@cython.locals(row=Py_ssize_t, stop=Py_ssize_t, rows=set, named=set, href=str)
cpdef list author_rows(BuildContext context, Py_ssize_t root)

@cython.locals(
    authors=list, author=Author, row=Py_ssize_t, start=Py_ssize_t, end=Py_ssize_t
)
cpdef list read_authors(BuildContext context, rows)

cdef bint _has_words(str text) except -1

@cython.locals(name=str, spaced=str, parts=tuple, href=str)
cdef bint _is_name(BuildContext context, Author author) except -1

@cython.locals(node=Py_ssize_t, tags=tuple)
cdef bint _is_quoted(BuildContext context, Py_ssize_t row) except -1

@cython.locals(up=Py_ssize_t, start=Py_ssize_t, read=Py_ssize_t, before=str, lowered=str)
cdef bint _is_someone_else(BuildContext context, Author author) except -1

@cython.locals(atom=Py_ssize_t, first=Py_ssize_t, last=Py_ssize_t)
cdef bint _stands_apart(BuildContext context, Author author) except -1

@cython.locals(text=str, owner=Py_ssize_t)
cdef bint _is_no_sentence(BuildContext context, Author author, Py_ssize_t atom) except -1

@cython.locals(
    tags=tuple, atom=Py_ssize_t, owner=Py_ssize_t, element=Py_ssize_t, start=Py_ssize_t,
    end=Py_ssize_t, first=Py_ssize_t, last=Py_ssize_t, text=str, is_time=bint,
)
cdef tuple _date_in(BuildContext context, line, Author author)
