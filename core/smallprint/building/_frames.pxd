cimport cython

from smallprint.building._context cimport BuildContext


@cython.final
cdef class Item:
    cdef public object item
    cdef readonly object xpath
    cdef readonly Py_ssize_t level


cdef class Frame:
    cdef readonly BuildContext context
    cdef readonly Py_ssize_t row
    cdef public list parts

    cpdef Frame child(self, row, str tag)
    cpdef finish(self)
    @cython.locals(index=Py_ssize_t)
    cpdef tuple blocks(self)


cdef class HeadingFrame(Frame):
    @cython.locals(first=Py_ssize_t, row=Py_ssize_t)
    cdef tuple _anchors(self)


cdef class ListFrame(Frame):
    cdef object _numbers, _flat


cdef class ItemFrame(Frame):
    cdef object _number, _list_row, _level
