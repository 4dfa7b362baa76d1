cimport cython


@cython.locals(
    index=Py_ssize_t, start=Py_ssize_t, stop=Py_ssize_t, end=Py_ssize_t, fate=char, runs=list,
    cause=Py_ssize_t, other=Py_ssize_t,
)
cpdef list list_runs(tuple lines, bytes fates, tuple causes, bytes wanted)
