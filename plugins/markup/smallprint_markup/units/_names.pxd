cimport cython

from smallprint.page.structure cimport Structure as Tree
from smallprint_markup.units._series cimport Card, Field


@cython.locals(card=Card, field=Field, times=dict)
cdef set _usual_texts(list cards)

@cython.locals(card=Card, field=Field, seen=set, scores=dict, columns=dict, openings=list)
cdef Field _elect(Tree tree, list voters, set usual)

@cython.locals(field=Field, name=Field)
cdef Field _name(Tree tree, list fields, Card card, Field elected, bint is_marked)

@cython.locals(field=Field)
cdef list _candidates(Card card, set usual)

cdef Field _first(Tree tree, list fields, Card card)

@cython.locals(other=Field, text=str)
cdef bint _could_name(Tree tree, Field field, Card card) except -1

cdef bint _is_declared(Tree tree, row) except -1
cdef _score(Tree tree, Field field)
cdef _is_linked(Tree tree, Field field)
