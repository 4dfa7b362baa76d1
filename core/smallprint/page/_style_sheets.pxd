cimport cython

from smallprint.page._syntax cimport find, split, without_comments


@cython.final
cdef class Context:
    cdef readonly int views
    cdef readonly tuple layer
    cdef readonly str selectors


@cython.final
cdef class StyleSheet:
    cdef readonly list rules, generating, statements
    cdef readonly long long steps
    cdef object _limits
    cdef double _most_steps

    @cython.locals(
        context=Context, outer=list, piece=str, is_broken=bint, start=Py_ssize_t, size=Py_ssize_t,
        end=Py_ssize_t,
    )
    cdef _read(self, str text)

    cdef _add(self, str body, Context context)

    @cython.locals(parent=str)
    cdef Context _enter(self, str head, Context context)

    cdef _spend(self, long long steps)
