cimport cython

from smallprint_markup.units._series cimport Card, Field


@cython.locals(field=Field)
cdef list _prices(Card card)

@cython.locals(field=Field)
cdef bint _may_rise(Field name, Card card) except -1
