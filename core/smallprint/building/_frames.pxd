cimport cython

from smallprint.building._context cimport BuildContext

cdef Py_ssize_t _ANCHOR_ROWS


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

    @cython.locals(blocks=list, gathered=list, index=Py_ssize_t)
    cpdef tuple blocks(self)

    @cython.locals(blocks=tuple)
    cpdef tuple title_and_rest(self)


cdef class Slot(Frame):
    cdef list _target


cdef class HeadingFrame(Frame):
    @cython.locals(inlines=tuple, is_bold=bint, has_words=bint)
    cpdef finish(self)

    @cython.locals(context=BuildContext, texts=tuple, first=Py_ssize_t, row=Py_ssize_t, names=list)
    cdef tuple _anchors(self)


cdef class ListFrame(Frame):
    cdef dict _numbers
    cdef bint _flat


cdef class ItemFrame(Frame):
    cdef object _number, _list_row, _level

    @cython.locals(context=BuildContext, row=Py_ssize_t, tags=tuple)
    cdef _checked(self)


@cython.locals(
    items=list, deeper=list, lists=list, index=Py_ssize_t, end=Py_ssize_t, first=Item, current=Item
)
cdef list _lists(list flat)
