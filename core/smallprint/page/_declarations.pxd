cimport cython


@cython.locals(facts=list, declaration=str, name=str, colon=str, value=str)
cpdef tuple read_declarations(str block, str single=*)
