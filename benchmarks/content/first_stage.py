"""Fits the linear weights of words in markup, in text and in the page as a whole."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import optimize, sparse, special
from sklearn.linear_model import LogisticRegression

from benchmarks.content.examples import Example
from smallprint_scope.learned._arrays import Array, prefix_sums
from smallprint_scope.learned._inputs import KINDS, TEXT_ROLES
from smallprint_scope.learned._lexicon import WEIGHT_UNIT, Lexicon, Lexicons
from smallprint_scope.learned._markup import MARKUP_ROLES, Bags
from smallprint_scope.learned._tokens import SLOT_BITS

# A word seen on fewer sites names a site, and says nothing of the next one.
_FEWEST_SITES = 3
_MARKUP_PENALTY = 1.5
_TEXT_PENALTY = 0.15
_GENRE_PENALTY = 1 / 30
_STEPS = 30
# Half of the pages are articles, so each page of a rarer kind counts for more, by this power.
_BALANCE = 0.4


def fit_lexicons(examples: Sequence[Example]) -> Lexicons:
    shares = site_shares(examples)
    markup, text = [], []
    for each in examples:
        wording = each.wording_weights * shares[each.site]
        markup.append((each.inputs.markup, (wording + 2 * each.weights * shares[each.site]) / 3))
        text.append((each.inputs.text, wording))
    return Lexicons(
        _fit_lines(examples, markup, len(MARKUP_ROLES), _MARKUP_PENALTY),
        _fit_lines(examples, text, len(TEXT_ROLES), _TEXT_PENALTY),
        _fit_genre([example for example in examples if example.kind]),
    )


def site_shares(examples: Sequence[Example]) -> dict[str, float]:
    """What one page of each site counts for. A template's twelfth page teaches little."""
    counts = Counter(example.site for example in examples if example.is_original)
    return {example.site: max(counts[example.site], 1) ** -0.5 for example in examples}


def _vocabulary(examples: Sequence[Example], slots: Sequence[Array]) -> tuple[Array, Array]:
    """The slots that enough sites use, and each slot's place among them or -1."""
    by_site: dict[str, list[Array]] = {}
    for example, own in zip(examples, slots, strict=True):
        by_site.setdefault(example.site, []).append(own)
    sites = np.zeros(1 << SLOT_BITS, np.int32)
    for own_slots in by_site.values():
        sites[np.concatenate(own_slots)] += 1  # once, however often a slot repeats
    known = np.flatnonzero(sites >= _FEWEST_SITES)
    places = np.full(len(sites), -1, np.int32)
    places[known] = np.arange(len(known))
    return known, places


def _matrix(rows: Array, columns: Array, values: Array, shape: tuple[int, int]) -> sparse.csr_array:
    known = columns >= 0
    entries = values[known].astype(np.float32), (rows[known], columns[known])
    return sparse.csr_array(entries, shape=shape)


def _fit_lines(
    examples: Sequence[Example], lessons: Sequence[tuple[Bags, Array]], roles: int, penalty: float
) -> Lexicon:
    """`lessons` has each example's bags, and the weights of its lines."""
    pages = [bags for bags, _ in lessons]
    known, places = _vocabulary(examples, [page.slots for page in pages])
    bags = _join(pages, [len(each.labels) for each in examples])
    shape = len(bags.scales), len(known)
    words = _matrix(bags.owners, places[bags.slots], bags.scales[bags.owners], shape)
    labels = np.concatenate([each.labels for each in examples])
    weights = np.concatenate([own for _, own in lessons])
    table, bias = _regress(bags, words, labels, weights, roles, penalty)
    return _lexicon(known, table, np.full(roles, bias))


def _lexicon(slots: Array, weights: Array, bias: Array) -> Lexicon:
    limits = np.iinfo(np.int16)
    units = np.round(weights / WEIGHT_UNIT).clip(limits.min, limits.max)
    return Lexicon(slots, units.astype(np.int16), bias)


def _regress(
    bags: Bags, words: sparse.csr_array, labels: Array, weights: Array, roles: int, penalty: float
) -> tuple[Array, float]:
    """Logistic regression in which a word has a weight for each role and one that they share."""
    cells = bags.used * roles + bags.roles
    mixing = np.vstack([np.eye(roles), np.ones(roles)]).astype(np.float32)

    def loss(flat: Array) -> tuple[float, Array]:
        table = flat[1:].reshape(-1, roles + 1).astype(np.float32)
        values = (words @ (table @ mixing)).ravel()[cells] * bags.strengths
        opened, closed = (
            np.bincount(x, values, len(labels) + 1) for x in (bags.firsts, bags.stops)
        )
        logits = (opened - closed)[:-1].cumsum() + flat[0]
        errors = prefix_sums(weights * (special.expit(logits) - labels))
        by_use = (errors[bags.stops] - errors[bags.firsts]) * bags.strengths
        by_bag = np.bincount(cells, by_use, words.shape[0] * roles).reshape(-1, roles)
        slope = (words.T @ by_bag.astype(np.float32)) @ mixing.T + penalty * table
        cost = weights @ (np.logaddexp(0, logits) - labels * logits)
        return cost + penalty / 2 * flat[1:] @ flat[1:], np.append(errors[-1], slope)

    start = np.zeros(1 + words.shape[1] * (roles + 1))
    found = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS})
    return found.x[1:].reshape(-1, roles + 1) @ mixing, found.x[0]


def _join(pages: Sequence[Bags], sizes: Sequence[int]) -> Bags:
    """The bags of many pages as those of one."""
    bag_starts = np.cumsum([0, *(len(page.scales) for page in pages[:-1])])
    line_starts = np.cumsum([0, *sizes[:-1]])
    shifted = (
        page._replace(
            owners=page.owners + bag,
            used=page.used + bag,
            firsts=page.firsts + line,
            stops=page.stops + line,
        )
        for page, bag, line in zip(pages, bag_starts, line_starts, strict=True)
    )
    return Bags(*map(np.concatenate, zip(*shifted, strict=True)))


def _fit_genre(examples: Sequence[Example]) -> Lexicon:
    slots = [example.inputs.genre for example in examples]
    known, places = _vocabulary(examples, slots)
    sizes = np.array([len(own) for own in slots])
    rows = np.arange(len(slots)).repeat(sizes)
    shape = len(slots), len(known)
    words = _matrix(rows, places[np.concatenate(slots)], sizes[rows] ** -0.5, shape)
    kinds, shares = np.array([KINDS.index(each.kind) for each in examples]), site_shares(examples)
    worth = np.array([shares[example.site] for example in examples])
    by_kind = np.eye(len(KINDS))[kinds] * worth[:, None]
    scales = _telling((words > 0).T @ by_kind, by_kind.sum(axis=0))
    worth *= (worth.sum() / len(KINDS) / by_kind.sum(axis=0)[kinds]) ** _BALANCE
    model = LogisticRegression(C=1 / _GENRE_PENALTY, max_iter=100, tol=1e-3)
    model.fit(words @ sparse.diags_array(scales), kinds, worth)
    # A kind that the corpus lacks is never predicted.
    weights, bias = np.zeros((len(known), len(KINDS))), np.full(len(KINDS), -20.0)
    weights[:, model.classes_], bias[model.classes_] = model.coef_.T, model.intercept_
    return _lexicon(known, weights * scales[:, None], bias)


def _telling(uses: Array, pages: Array) -> Array:
    """How far each word sets some kind apart, given its uses and the number of pages by kind.

    This is naive Bayes's log ratio. Scaling by it keeps a few telling words, such as a declared
    type, from being lost among a thousand classes.
    """
    others = np.maximum(pages.sum() - pages, 1)
    expected = (uses.sum(axis=1, keepdims=True) - uses) / others * pages
    ratios: Array = abs(np.log((uses + 1) / (expected + 1))).max(axis=1)
    return ratios
