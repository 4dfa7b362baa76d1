cimport cython

cpdef str escape(str text, bint dollars=*)

@cython.locals(before=Py_UCS4, sign=Py_UCS4)
cdef bint _may_be_special(str text) except -1

cpdef str escape_line_start(str line)
cpdef str destination(str url)
