cimport cython

cdef unsigned int _MULTIPLIER, _MASK, _LAST_CODE
cdef int _ZERO, _GAP


@cython.locals(
    text=str, shift=int, one=cython.uint, two=cython.uint, three=cython.uint, four=cython.uint,
    five=cython.uint, total=cython.longlong, net=double, lightest=double, heaviest=double,
    place=Py_ssize_t, last=Py_ssize_t, character=Py_UCS4, code=cython.uint, table=cython.p_uchar,
)
cpdef tuple weigh(str sentence, str alphabet, bytes weights, double toll=*, list seen=*)
