"""`_flatten.py`, compiled. It reads libxml2's nodes, so lxml makes no Python object for each.

No pointer into the tree outlives the walk: attributes are copied out.
"""

cimport cython
cimport lxml.includes.etreepublic as lxml_api
from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_Realloc
from cpython.object cimport PyObject
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM
from cpython.unicode cimport PyUnicode_1BYTE_DATA, PyUnicode_DecodeUTF8, PyUnicode_GET_LENGTH
from libc.string cimport memcmp, memcpy, strcmp, strlen
from lxml.includes cimport tree

from sys import intern

from smallprint.page._flat_tree import PLACEHOLDER_ATTRIBUTES, PLACEHOLDER_TAGS, FlatTree, Nodes
from smallprint.page._rules import (
    ATOM_ELEMENTS,
    BLOCKS,
    COMMENT,
    CONTROLS,
    DOCUMENT,
    PREFORMATTED,
    SOURCE_CODE,
)

cdef extern from "libxml/xmlversion.h":
    const int LIBXML_VERSION

cdef extern from "Python.h":
    bint PyUnicode_IS_ASCII(object text)
    bint PyObject_GC_IsTracked(object value)
    void PyObject_GC_UnTrack(void *value)

lxml_api.import_lxml__etree()
BUILT_FOR = lxml_api.LXML_VERSION_STRING.decode(), LIBXML_VERSION

cdef enum:
    IS_BLOCK = 1
    IS_PREFORMATTED = 2
    IS_ATOM = 4
    IS_SOURCE = 8
    IS_PLACEHOLDER_TAG = 16
    IS_PLACEHOLDER_ATTRIBUTE = 32
    SHARED_SLOTS = 2048
    LONGEST_SHARED = 80
    NAME_SLOTS = 512

# Row and atom numbers repeat in every column, so each is one object.
cdef list _NUMBERS = list(range(8192))

ctypedef struct Row:
    int parent
    int depth
    int start
    int end
    int stop
    int flags
    int outer_block


@cython.final
@cython.no_gc
cdef class _Name:
    """A tag's or an attribute's name, with what is looked up once for it."""

    cdef str text
    cdef int flags
    cdef list rows


ctypedef struct Attribute:
    PyObject *name  # a `_Name`, owned by `known_names`
    Py_ssize_t start  # of its value in `values`
    Py_ssize_t length
    int row


@cython.final
@cython.no_gc
cdef class _Attributes:
    cdef Py_ssize_t count, used, room, size, capacity
    cdef dict known_names
    cdef Py_ssize_t *firsts  # for each row, its first attribute
    cdef Attribute *entries
    cdef char *values

    def __dealloc__(self):
        PyMem_Free(self.firsts)
        PyMem_Free(self.entries)
        PyMem_Free(self.values)

    def get(self, Py_ssize_t index, name):
        cdef Py_ssize_t at
        cdef Attribute *entry
        index = self.checked(index)
        for at in range(self.firsts[index], self.firsts[index + 1]):
            entry = &self.entries[at]
            if (<_Name>entry.name).text == name:
                return PyUnicode_DecodeUTF8(self.values + entry.start, entry.length, NULL)
        return None

    def names(self, Py_ssize_t index):
        index = self.checked(index)
        cdef Py_ssize_t at, first = self.firsts[index], stop = self.firsts[index + 1]
        names = PyTuple_New(stop - first)
        for at in range(first, stop):
            _put(names, at - first, (<_Name>self.entries[at].name).text)
        return names

    def rows_with(self, name):
        cdef Py_ssize_t at
        cdef int last = -1
        cdef list rows = []
        wanted = self.known_names.get(name)
        for at in range(0 if wanted is None else self.used):
            if self.entries[at].name == <PyObject *>wanted and self.entries[at].row != last:
                last = self.entries[at].row
                rows.append(_number(last))
        return tuple(rows)

    cdef Py_ssize_t checked(self, Py_ssize_t index) except -1:
        if not -self.count <= index < self.count:
            raise IndexError("no such row")
        return index if index >= 0 else index + self.count

    cdef int add(self, int row, _Name name, const char *value, Py_ssize_t length) except -1:
        if self.used == self.room:
            self.room = 2 * self.used + 2048
            self.entries = <Attribute *>_resized(self.entries, self.room * sizeof(Attribute))
        if self.size + length >= self.capacity:
            self.capacity = 2 * self.size + length + 65536
            self.values = <char *>_resized(self.values, self.capacity)
        memcpy(self.values + self.size, value, length)
        self.entries[self.used] = Attribute(<PyObject *>name, self.size, length, row)
        self.size += length
        self.used += 1
        return 0


@cython.final
cdef class _Walk:
    cdef Row *rows
    cdef int count, current, block, atoms, last_boundary, deepest
    cdef bint preformatted, has_controls
    cdef list tags, classes, texts, owners, tail_of, line_ends, line_blocks, placeholders, shared
    cdef int attribute_flags
    cdef dict known_names, by_tag
    cdef const char *name_keys[NAME_SLOTS]
    cdef PyObject *name_values[NAME_SLOTS]  # owned by `known_names`
    cdef _Attributes attributes

    def __cinit__(self, int count):
        self.rows = <Row *>PyMem_Calloc(count, sizeof(Row))
        self.attributes = _Attributes()
        self.attributes.firsts = <Py_ssize_t *>PyMem_Calloc(count + 1, sizeof(Py_ssize_t))
        if self.rows == NULL or self.attributes.firsts == NULL:
            raise MemoryError
        self.attributes.count = count
        self.count, self.rows[0].parent, self.rows[0].stop = 1, -1, count
        self.tags, self.classes, self.by_tag = [DOCUMENT], [""], {DOCUMENT: [0]}
        self.texts, self.owners, self.tail_of = [], [], []
        self.line_ends, self.line_blocks, self.placeholders = [], [], []
        self.shared, self.known_names = [None] * SHARED_SLOTS, {}
        self.attributes.known_names = self.known_names

    def __dealloc__(self):
        PyMem_Free(self.rows)

    cdef int visit(self, tree.xmlNode *root) except -1:
        cdef tree.xmlNode *node = root
        cdef tree.xmlNode *following
        while True:
            self.enter(node)
            following = _first_child(node)
            while following == NULL:
                self.leave(node)
                if node == root:
                    return 0
                following = _element_from(node.next)
                node = node.parent
            node = following

    cdef int enter(self, tree.xmlNode *node) except -1:
        cdef int index = self.count
        if index >= self.attributes.count:
            raise RuntimeError("the tree changed while it was read")
        cdef Row *row = &self.rows[index]
        cdef _Name name
        row.parent, row.start = self.current, self.atoms
        row.depth = self.rows[self.current].depth + 1
        self.count, self.current, self.deepest = index + 1, index, max(self.deepest, row.depth)
        if node.type != tree.XML_ELEMENT_NODE:
            name = self.named(COMMENT)
            self.classes.append("")
        else:
            name = self.name_of(node)
            self.classes.append(self.read_attributes(node))
        self.attributes.firsts[index + 1] = self.attributes.used
        self.tags.append(name.text)
        if name.rows is None:
            name.rows = self.by_tag.setdefault(name.text, [])
        name.rows.append(_number(index))
        row.flags = name.flags
        if name.flags & IS_BLOCK and not self.preformatted:
            self.end_line()
            row.outer_block, self.block = self.block, index
            self.preformatted = name.flags & IS_PREFORMATTED != 0
        if name.flags & IS_PLACEHOLDER_TAG and self.attribute_flags & IS_PLACEHOLDER_ATTRIBUTE:
            self.placeholders.append(index)
            self.add_atom("", -1)
        elif name.flags & IS_ATOM:
            self.add_atom("", -1)
        if node.type == tree.XML_ELEMENT_NODE:
            self.add_text(node, node.children, -1)
        return 0

    cdef int leave(self, tree.xmlNode *node) except -1:
        cdef int closed = self.current
        cdef Row *row = &self.rows[closed]
        row.end, row.stop = self.atoms, self.count
        if closed == self.block:
            self.end_line()
            self.block, self.preformatted = row.outer_block, False
        self.current = row.parent
        return self.add_text(node, node.next, closed)

    cdef int end_line(self) except -1:
        if self.atoms > self.last_boundary:
            self.line_ends.append(_number(self.atoms))
            self.line_blocks.append(_number(self.block))
            self.last_boundary = self.atoms
        return 0

    cdef int add_atom(self, str text, int follows) except -1:
        self.texts.append(text)
        self.owners.append(_number(self.current))
        self.tail_of.append(_number(follows))
        self.atoms += 1
        return 0

    cdef int add_text(self, tree.xmlNode *node, tree.xmlNode *first, int follows) except -1:
        """The node's leading text or, if it `follows` the node, its tail. It starts at `first`."""
        if first == NULL or lxml_api._isElement(first):
            return 0
        cdef bint is_read = not self.rows[self.current].flags & IS_SOURCE
        cdef const char *content = <const char *>first.content
        cdef Py_ssize_t length
        if _is_lone_text(first):
            length = strlen(content)
            text = self.decoded(content, length)
            is_read = is_read and _may_have_controls(<const unsigned char *>content, length)
        else:
            text = lxml_api.textOf(node) if follows < 0 else lxml_api.tailOf(node)
        if text:
            if is_read and not self.has_controls:
                self.has_controls = CONTROLS.search(text) is not None
            self.add_atom(text, follows)
        return 0

    cdef str read_attributes(self, tree.xmlNode *node):
        """Copy the attributes, and give the class."""
        cdef tree.xmlAttr *attribute = node.properties
        cdef const char *value
        cdef Py_ssize_t length
        cdef bytes joined
        cdef _Name name
        classes, self.attribute_flags = None, 0
        while attribute != NULL:
            if attribute.children == NULL:
                value, length = "", 0
            elif attribute.children.next == NULL and _is_lone_text(attribute.children):
                value = <const char *>attribute.children.content
                length = strlen(value)
            else:
                joined = lxml_api.attributeValue(node, attribute).encode()
                value, length = joined, len(joined)
            name = self.name_of(<tree.xmlNode *>attribute)
            self.attribute_flags |= name.flags
            self.attributes.add(self.current, name, value, length)
            if attribute.ns == NULL and strcmp(<const char *>attribute.name, "class") == 0:
                classes = self.decoded(value, length) if classes is None else classes
            attribute = attribute.next
        return "" if classes is None else classes

    cdef _Name name_of(self, tree.xmlNode *node):
        """libxml2 keeps one copy of each name, so its address finds it again."""
        if node.ns != NULL:
            return self.named(lxml_api.namespacedName(node))
        cdef const char *key = <const char *>node.name
        cdef size_t slot = (<size_t>key * 2654435761U >> 12) % NAME_SLOTS
        if self.name_keys[slot] != key:
            name = self.named(PyUnicode_DecodeUTF8(key, strlen(key), NULL))
            self.name_keys[slot], self.name_values[slot] = key, <PyObject *>name
        return <_Name>self.name_values[slot]

    cdef _Name named(self, str text):
        cdef _Name name = self.known_names.get(text)
        if name is None:
            name = self.known_names[text] = _Name()
            name.text = intern(text)
            name.flags = (
                IS_BLOCK * <bint>(text in BLOCKS)
                | IS_PREFORMATTED * <bint>(text in PREFORMATTED)
                | IS_ATOM * <bint>(text in ATOM_ELEMENTS)
                | IS_SOURCE * <bint>(text in SOURCE_CODE)
                | IS_PLACEHOLDER_TAG * <bint>(text in PLACEHOLDER_TAGS)
                | IS_PLACEHOLDER_ATTRIBUTE * <bint>(text in PLACEHOLDER_ATTRIBUTES)
            )
        return name

    cdef str decoded(self, const char *content, Py_ssize_t length):
        """Classes and indentation repeat, so a short text is shared with its last twin."""
        if length > LONGEST_SHARED:
            return PyUnicode_DecodeUTF8(content, length, NULL)
        cdef size_t slot = length
        cdef Py_ssize_t at
        for at in range(0, length, 3):
            slot = slot * 31 + <unsigned char>content[at]
        slot %= SHARED_SLOTS
        text = self.shared[slot]
        if (
            text is None
            or PyUnicode_GET_LENGTH(text) != length
            or not PyUnicode_IS_ASCII(text)
            or memcmp(PyUnicode_1BYTE_DATA(text), content, length)
        ):
            text = self.shared[slot] = PyUnicode_DecodeUTF8(content, length, NULL)
        return text

    cdef object finish(self):
        self.rows[0].end = self.atoms
        self.end_line()
        cdef int index, count = self.count
        parents, depths, starts = PyTuple_New(count), PyTuple_New(count), PyTuple_New(count)
        ends, stops = PyTuple_New(count), PyTuple_New(count)
        for index in range(count):
            _put(parents, index, _number(self.rows[index].parent))
            _put(depths, index, _number(self.rows[index].depth))
            _put(starts, index, _number(self.rows[index].start))
            _put(ends, index, _number(self.rows[index].end))
            _put(stops, index, _number(self.rows[index].stop))
        columns = self.tags, self.classes, parents, depths, starts, ends, stops
        return FlatTree(
            Nodes(*[_column(values) for values in columns]),
            self.attributes,
            self.by_tag,
            _column(self.texts),
            _column(self.owners),
            _column(self.tail_of),
            self.line_ends,
            self.line_blocks,
            self.placeholders,
            self.has_controls,
        )


def flatten(roots, limits):
    cdef lxml_api._Element root
    cdef Py_ssize_t count = 0
    elements = [lxml_api.rootNodeOrRaise(element) for element in roots]
    for root in elements:
        count += _count_nodes(root._c_node)
    limits.check("nodes", count)
    cdef _Walk walk = _Walk(count + 1)
    for root in elements:
        walk.visit(root._c_node)
    limits.check("depth", walk.deepest)
    return walk.finish()


cdef Py_ssize_t _count_nodes(tree.xmlNode *root) noexcept:
    cdef tree.xmlNode *node = root
    cdef tree.xmlNode *following
    cdef Py_ssize_t count = 0
    while True:
        count += 1
        following = _first_child(node)
        while following == NULL:
            if node == root:
                return count
            following = _element_from(node.next)
            node = node.parent
        node = following


cdef inline tree.xmlNode *_first_child(tree.xmlNode *node) noexcept:
    return _element_from(node.children) if node.type == tree.XML_ELEMENT_NODE else NULL


cdef inline tree.xmlNode *_element_from(tree.xmlNode *node) noexcept:
    """This node or its next sibling that has a row. A comment counts as an element here."""
    while node != NULL and not lxml_api._isElement(node):
        node = node.next
    return node


cdef inline bint _is_lone_text(tree.xmlNode *node) noexcept:
    return (
        (node.type == tree.XML_TEXT_NODE or node.type == tree.XML_CDATA_SECTION_NODE)
        and node.content != NULL
        and (node.next == NULL or lxml_api._isElement(node.next))
    )


cdef inline bint _may_have_controls(const unsigned char *text, Py_ssize_t length) noexcept:
    """By the UTF-8 of C0, DEL, C1 and U+FFC0 upwards. The text ends in a NUL."""
    cdef Py_ssize_t at
    cdef unsigned char byte
    for at in range(length):
        byte = text[at]
        if byte < 0x20:
            if byte != 9 and byte != 10 and byte != 13:
                return True
        elif byte >= 0x7F and (
            byte == 0x7F
            or (byte == 0xC2 and text[at + 1] < 0xA0)
            or (byte == 0xEF and text[at + 1] == 0xBF)
        ):
            return True
    return False


cdef inline object _number(Py_ssize_t value):
    return _NUMBERS[value] if 0 <= value < len(_NUMBERS) else value


cdef tuple _column(values):
    """Strings and numbers are in no cycle, which the collector would visit each to find out."""
    column = tuple(values)
    if PyObject_GC_IsTracked(column):
        PyObject_GC_UnTrack(<void *>column)
    return column


cdef inline void _put(object column, Py_ssize_t index, object value) noexcept:
    Py_INCREF(value)
    PyTuple_SET_ITEM(column, index, value)


cdef void *_resized(void *memory, size_t size) except NULL:
    memory = PyMem_Realloc(memory, size)
    if memory == NULL:
        raise MemoryError
    return memory
