"""The loops that stand in for several calls to numpy."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from smallprint_scope.learned._arrays import earliest, first_alike, latest, turns
from smallprint_scope.learned._tokens import split_words

KEYS = st.lists(st.integers(-3, 3).map(lambda n: n << 40) | st.integers(-(2**63), 2**63 - 1))


@given(KEYS)
def test_equal_keys_share_their_first_place(keys):
    firsts = first_alike(np.array(keys, np.int64))
    assert firsts.tolist() == [keys.index(key) for key in keys]
    assert turns(firsts).tolist() == [keys[:at].count(key) for at, key in enumerate(keys)]


def test_the_nearest_marked_places():
    marked = np.array([False, True, False, True, False])
    assert latest(marked).tolist() == [-1, 1, 1, 3, 3]
    assert earliest(marked).tolist() == [1, 1, 3, 3, 5]


def test_words_ignore_case_and_the_value_of_digits():
    words = split_words(["Open 24 hours", "", "open, 12 HOURS!", "营业中 😀"])
    assert words.counts.tolist() == [3, 0, 3, 3]
    assert words.hashes[:3].tolist() == words.hashes[3:6].tolist()


def test_names_are_split_at_capitals_and_lose_their_digits():
    camel, plain = (split_words([x], names=True).hashes for x in ("sideBar2", "side-bar"))
    assert camel.tolist() == plain.tolist() and len(camel) == 2
