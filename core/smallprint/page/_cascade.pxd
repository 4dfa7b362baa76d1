cimport cython

from smallprint.page._blocks cimport Declarations
from smallprint.page._elements cimport Elements
from smallprint.page._rule_index cimport RuleIndex


@cython.final
cdef class Cascade:
    cdef readonly dict styles, notable
    cdef Elements _elements
    cdef RuleIndex _rules
    cdef bint _is_whole
    cdef tuple _classes, _parents
    cdef dict _guesses, _inherited, _defaults
    cdef list _resolving

    @cython.locals(blocks=list, declarations=Declarations, index=Py_ssize_t, sought="long long")
    cpdef tuple blocks(self, row, long long facts, long long active=*, str single=*)

    cpdef active_by_name(self, row)

    cdef _guess(self, str classes)
