cimport cython

cdef enum Kind:
    FLAG
    INTEGER
    FLOAT


@cython.final
cdef class Vector:
    cdef double *data
    cdef Py_ssize_t size
    cdef Kind kind


cdef Vector empty(Py_ssize_t size, Kind kind)
cdef Vector filled(Py_ssize_t size, Kind kind, double value)


cdef inline Py_ssize_t place(double index, Py_ssize_t size) except -1:
    """Every index that comes from a vector passes here. A negative one counts from the end."""
    if 0 <= index < <double>size:
        return <Py_ssize_t>index
    if -<double>size <= index <= -1:
        return <Py_ssize_t>index + size
    raise IndexError("the index is out of bounds")


cdef inline long long whole(double value) noexcept:
    """C leaves the cast undefined for a value that is too large."""
    return <long long>value if -9e18 < value < 9e18 else 0
