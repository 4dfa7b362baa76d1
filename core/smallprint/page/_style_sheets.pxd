cimport cython


@cython.final
@cython.no_gc
cdef class Context:
    cdef readonly int views
    cdef readonly tuple layer
    cdef readonly str selectors


@cython.final
@cython.no_gc
cdef class Rule:
    cdef readonly Py_ssize_t position
    cdef readonly str selectors, body
    cdef readonly Context context


@cython.final
cdef class StyleSheet:
    cdef readonly dict by_name
    cdef readonly list statements
    cdef object _limits
    cdef readonly long long steps
    cdef Py_ssize_t _count

    cdef _spend(self, long long steps)

    @cython.locals(
        context=Context, outer=list, piece=str, is_broken=bint, start=Py_ssize_t, size=Py_ssize_t,
        end=Py_ssize_t, head=str, body=str,
    )
    cdef _read(self, str text)

    @cython.locals(rules=list)
    cdef _add(self, str selectors, str body, Context context)

    @cython.locals(parent=str)
    cdef Context _enter(self, str head, Context context)
