cimport cython

from smallprint.page._syntax cimport split, without_comments


@cython.locals(facts=list, declaration=str, name=str, colon=str, value=str)
cpdef tuple read_declarations(str block, str single=*)
