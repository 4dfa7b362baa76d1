"""Copies libxml2's nodes into lists, so that lxml makes no Python object for each.

It decides nothing, and no pointer into the tree outlives it. `_node_reader.py` reads the same lists
through lxml's Python interface.
"""

cimport cython
cimport lxml.includes.etreepublic as lxml_api
from cpython.unicode cimport PyUnicode_1BYTE_DATA, PyUnicode_DecodeUTF8, PyUnicode_GET_LENGTH
from libc.string cimport memcmp, strlen
from lxml.includes cimport tree

import sys

from smallprint.page._flat_tree import RawNodes
from smallprint.page._rules import COMMENT, DOCUMENT

cdef extern from "libxml/xmlversion.h":
    const int LIBXML_VERSION

cdef extern from "Python.h":
    bint PyUnicode_IS_ASCII(object text)

lxml_api.import_lxml__etree()
BUILT_FOR = lxml_api.LXML_VERSION_STRING.decode(), LIBXML_VERSION

cdef enum:
    NAME_SLOTS = 512  # A page uses about a hundred names of tags and attributes.
    TEXT_SLOTS = 2048
    LONGEST_SHARED = 80  # bytes. Longer texts seldom repeat.


def read_nodes(roots, limits):
    cdef lxml_api._Element root
    cdef _Reader reader = _Reader()
    for element in roots:
        root = lxml_api.rootNodeOrRaise(element)
        reader.read_tree(root._c_node, min(limits.nodes, sys.maxsize))
        limits.check("nodes", len(reader.tags) - 1)
    return RawNodes(
        reader.tags, reader.parents, reader.texts, reader.tails,
        reader.attribute_stops, reader.attribute_names, reader.attribute_values,
    )


@cython.final
cdef class _Reader:
    cdef list tags, parents, texts, tails, attribute_stops, attribute_names, attribute_values
    cdef list cached_names, cached_texts
    cdef const char *name_addresses[NAME_SLOTS]

    def __cinit__(self):
        self.tags, self.parents, self.texts, self.tails = [DOCUMENT], [-1], [None], [None]
        self.attribute_stops, self.attribute_names, self.attribute_values = [0], [], []
        self.cached_names, self.cached_texts = [None] * NAME_SLOTS, [None] * TEXT_SLOTS

    cdef int read_tree(self, tree.xmlNode *root, Py_ssize_t most) except -1:
        """Stops one node past `most`."""
        cdef tree.xmlNode *node = root
        cdef Py_ssize_t climbed
        row = 0
        while node != NULL and len(self.tags) - 1 <= most:
            self.parents.append(row)
            row = len(self.tags)
            self.read_node(node)
            node = _next_node(node, root, &climbed)
            for _ in range(climbed):
                row = self.parents[<Py_ssize_t>row]
        return 0

    cdef int read_node(self, tree.xmlNode *node) except -1:
        cdef tree.xmlAttr *attribute = NULL
        if node.type == tree.XML_ELEMENT_NODE:
            self.tags.append(self.name_of(node))
            self.texts.append(self.text_from(node.children, node, is_tail=False))
            attribute = node.properties
        else:
            self.tags.append(COMMENT)
            self.texts.append(None)
        self.tails.append(self.text_from(node.next, node, is_tail=True))
        while attribute != NULL:
            self.attribute_names.append(self.name_of(<tree.xmlNode *>attribute))
            self.attribute_values.append(self.value_of(attribute, node))
            attribute = attribute.next
        self.attribute_stops.append(len(self.attribute_names))
        return 0

    cdef object text_from(self, tree.xmlNode *first, tree.xmlNode *node, bint is_tail):
        """The node's leading text or its tail, either of which would start at `first`."""
        if first == NULL or lxml_api._isElement(first):
            return None
        if _is_lone_text(first):
            return self.decode(<const char *>first.content)
        return lxml_api.tailOf(node) if is_tail else lxml_api.textOf(node)

    cdef object value_of(self, tree.xmlAttr *attribute, tree.xmlNode *node):
        cdef tree.xmlNode *first = attribute.children
        if first == NULL:
            return ""
        if first.next == NULL and _is_lone_text(first):
            return self.decode(<const char *>first.content)
        return lxml_api.attributeValue(node, attribute)

    cdef object name_of(self, tree.xmlNode *node):
        """libxml2 keeps one copy of each name, so the copy's address finds it in the cache."""
        if node.ns != NULL:
            return lxml_api.namespacedName(node)
        cdef const char *name = <const char *>node.name
        cdef size_t slot = (<size_t>name * 2654435761U >> 12) % NAME_SLOTS
        if self.name_addresses[slot] != name:
            self.cached_names[slot] = sys.intern(PyUnicode_DecodeUTF8(name, strlen(name), NULL))
            self.name_addresses[slot] = name
        return self.cached_names[slot]

    cdef object decode(self, const char *content):
        """Classes and indentation repeat, so a short text reuses the string of its last copy."""
        cdef Py_ssize_t at, length = strlen(content)
        if length > LONGEST_SHARED:
            return PyUnicode_DecodeUTF8(content, length, NULL)
        cdef size_t slot = length
        for at in range(0, length, 3):
            slot = slot * 31 + <unsigned char>content[at]
        slot %= TEXT_SLOTS
        text = self.cached_texts[slot]
        if (
            text is None
            or PyUnicode_GET_LENGTH(text) != length
            or not PyUnicode_IS_ASCII(text)
            or memcmp(PyUnicode_1BYTE_DATA(text), content, length)
        ):
            text = self.cached_texts[slot] = PyUnicode_DecodeUTF8(content, length, NULL)
        return text


cdef tree.xmlNode *_next_node(tree.xmlNode *node, tree.xmlNode *root, Py_ssize_t *climbed) noexcept:
    """The next node in document order, or NULL. Its parent is `climbed` levels above `node`."""
    cdef tree.xmlNode *found = NULL
    if node.type == tree.XML_ELEMENT_NODE:
        found = _element_from(node.children)
    climbed[0] = 0
    while found == NULL and node != root:
        found, node = _element_from(node.next), node.parent
        climbed[0] += 1
    return found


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
