cimport cython

from smallprint.page.structure cimport Structure as Tree


@cython.final
cdef class Field:
    cdef readonly object line, block, atom, shape
    cdef readonly str text, heading
    cdef readonly bint is_price
    cdef public Py_ssize_t score


@cython.final
cdef class Card:
    cdef readonly object row
    cdef readonly list fields
    cdef public Field name


@cython.final
cdef class Repeats:
    cdef readonly Tree tree
    cdef readonly object page
    cdef readonly tuple shapes
    cdef readonly set taken, priced
    cdef tuple _series
    cdef dict _fields
    cdef set _price_starts

    cpdef tuple lines(self, row)

    @cython.locals(row=Py_ssize_t, first=Py_ssize_t)
    cpdef set holders(self)

    @cython.locals(groups=dict)
    cdef list _groups_in(self, holder)

    @cython.locals(stop=Py_ssize_t, tag=str)
    cdef bint _may_be_card(self, Py_ssize_t row) except -1

    @cython.locals(cards=list, fields=list, lines=tuple)
    cpdef list cards(self, list rows)

    @cython.locals(atom=Py_ssize_t)
    cdef Field _field(self, line)


@cython.locals(card=Card, field=Field, times=dict)
cpdef set common_shapes(list cards)

@cython.locals(card=Card, field=Field)
cdef list _without_headline(list cards)
