"""Runs weights of versions 1 and 2, which users may have trained. Few runs import it.

Their network has no rounds, so it is told about a line's surroundings by these many features.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from smallprint import lazy_pattern
from smallprint_scope.learned._arrays import (
    Array,
    count_alike,
    first_alike,
    first_best,
    indices,
    latest,
    nearest_ancestor,
    prefix_sums,
    sigmoid,
)
from smallprint_scope.learned._declared import overlap, read_schema, schema_text
from smallprint_scope.learned._inputs import FACTS, KINDS, TEXT_ROLES, Inputs, bounded_texts
from smallprint_scope.learned._lexicon import Lexicons, Scores
from smallprint_scope.learned._markup import LEAST_FILL, MARKUP_ROLES, class_names
from smallprint_scope.learned._network import Network
from smallprint_scope.learned._outline import Outline, tag_table
from smallprint_scope.learned._selection import Prediction, find_headline
from smallprint_scope.learned._tokens import hash32, hash_pairs, is_ideograph, split_words

_BODY = lazy_pattern(r'"(?:articleBody|description|text)"\s*:\s*"([^"\\]*(?:\\.[^"\\]*)*)')
_LONGEST_BODY = 6_000  # characters
_LONGEST_COMMON_WORD = 5  # characters, with the space after it. A longer word tells a topic.
_PROSE_WORDS = 12
_PEER_WEIGHT = 0.17
_TINY = 1e-6  # Keeps a divisor from being zero.
_REGIONS = {"small": 0.04, "medium": 0.2, "large": 0.55}  # The least share of the page's words.

Values = Mapping[str, Array]
"""Features by name. Each has a value for every line, or one for the page."""


class OlderModel(NamedTuple):
    lexicons: Lexicons
    features: Sequence[str]
    network: Network

    def predict(self, outline: Outline, inputs: Inputs) -> Prediction:
        scores = self.lexicons.score(inputs)
        context = _Context(outline, inputs, scores)
        rows = {name: row for row, name in enumerate(self.features)}
        table = np.zeros((len(rows), outline.size), np.float32)
        for prefix, group in context.groups():
            for name, values in group.items():
                if prefix + name in rows:
                    table[rows[prefix + name]] = values
        chances, sizes = sigmoid(self.network.logits([table], inputs.around)), inputs.words + 2
        # Each line moves towards the mean of those that are marked up like it.
        smoothed = chances * (1 - _PEER_WEIGHT * len(context.peers))
        for peers in context.peers.values():
            smoothed += _PEER_WEIGHT * _among(peers, chances * sizes) / _among(peers, sizes)
        return Prediction(smoothed, scores.kinds[KINDS.index("article")])


class _Context:
    def __init__(self, outline: Outline, inputs: Inputs, scores: Scores) -> None:
        self.outline, self.inputs, self.scores = outline, inputs, scores
        self.lines, self.containers = np.arange(outline.size), outline.containers[outline.blocks]
        self.facts = facts = dict(zip(FACTS, inputs.facts.astype(float), strict=True))
        self.markup, self.text = scores.markup.sum(axis=0), scores.text.sum(axis=0)
        self.likely, words = sigmoid(0.6 * (self.markup + self.text)), inputs.words + 0.5
        self.prose = (words > _PROSE_WORDS) * (1 - facts["linked"]) * (1 + facts["sentence"]) / 2
        self.present = {
            "has_summary": facts["is_summary"] * facts["from_summary"],
            "has_title": facts["is_title"] ** 2,
        }
        self._read_words()
        self._read_shapes()
        by_word = {
            "likely": self.likely,
            "prose": self.prose,
            "markup_score": sigmoid(self.markup),
            "text_score": sigmoid(self.text),
            "sentences": facts["sentence"],
            **{x: facts[x] for x in ("linked", "from_body", "content_topic", "opening_topic")},
        }
        self.by_word = {name: values * words for name, values in by_word.items()}
        self.by_line = {
            "headings": inputs.ranks > 0,
            "images": facts["objects.img"],
            "near_copies": facts["near_copies"] > 0,
        }
        sizes = {"words": words, "lines": np.ones(outline.size)}
        self.own = self.by_word | self.by_line | self.present | sizes
        self.before = {name: prefix_sums(values) for name, values in self.own.items()}
        self.total = {name: sums[-1] + _TINY for name, sums in self.before.items()}

    def _read_words(self) -> None:
        """Adds each line's likeness to the declared body, and how much of its vocabulary recurs."""
        size, facts = self.outline.size, self.facts
        body = schema_text(read_schema(self.outline.page), _BODY)[:_LONGEST_BODY]
        texts = bounded_texts(self.outline)
        words, known = split_words(texts), hash_pairs(split_words([body]).hashes)
        facts["from_body"], facts["is_body"] = overlap(words, hash_pairs(words.hashes), known)
        joined = " ".join(texts)
        topical = np.array([is_ideograph(joined[at]) for at in words.starts.tolist()], bool)
        topical[:-1] |= np.diff(words.starts) > _LONGEST_COMMON_WORD
        topics, lines = words.hashes[topical] >> 16, words.owners[topical]
        opening = self.present["has_title"] + self.present["has_summary"]
        for name, weights in (("content_topic", self.likely / 2), ("opening_topic", opening * 3)):
            elsewhere = np.minimum(_among(topics, weights[lines]) - weights[lines], 1)
            facts[name] = np.bincount(lines, elsewhere, size) / (np.bincount(lines, None, size) + 2)

    def _read_shapes(self) -> None:
        """Adds the links within the page, the card or post around each line, and its peers."""
        outline, facts, page = self.outline, self.facts, self.outline.page
        spans, parents, blocks, size = outline.spans, outline.parents, outline.blocks, outline.size
        rows = outline.having(tag_table("a"))
        local = [(page.attribute(row, "href") or "#")[0] == "#" for row in rows.tolist()]
        facts["jump"] = np.minimum(outline.sum_by_line(rows, outline.fills[rows] * local), 1)
        rows, signatures = indices(outline.fills > LEAST_FILL), np.zeros_like(spans)
        names, places = class_names(page, rows.tolist())
        signatures[rows] = split_words(names, names=True).digests()[places]
        rows = indices((spans > 1) & ~outline.implied)
        first = first_alike(parents[rows] * len(spans) + first_alike(signatures[rows]))
        siblings, opens = np.ones_like(spans), np.zeros(len(spans), bool)
        siblings[rows], opens[rows[first]] = count_alike(first), True
        item = nearest_ancestor(parents, siblings > 2)[blocks]
        facts["siblings"], facts["first_sibling"] = np.log(siblings[item]), opens[item] & (item > 0)
        facts["item_lines"] = np.log(spans[item]) * (item > 0)
        facts["item_place"] = (np.arange(size) - outline.firsts[item]) / spans[item] * (item > 0)
        rows = indices(outline.fills > 0.99)
        classes = hash32(signatures[blocks]) + signatures[parents[blocks]]
        self.peers = {
            "same_path": first_alike(outline.sum_by_line(rows, hash32(outline.tags[rows] + 1))),
            "same_classes": first_alike(classes),
        }

    def groups(self) -> Iterator[tuple[str, Values]]:
        """A feature's name is its group's prefix and its key."""
        facts, scores, lines, ranks = self.facts, self.scores, self.lines, self.inputs.ranks
        yield "", facts
        yield "score.markup_", dict(zip(MARKUP_ROLES, scores.markup, strict=True))
        yield "score.text_", dict(zip(TEXT_ROLES, scores.text, strict=True))
        centre = (self.markup * self.own["likely"]).sum() / self.total["likely"]
        yield "score.", {"markup": self.markup, "text": self.text, "likely": self.likely}
        yield "score.", {"markup_centred": self.markup - centre}
        yield "topic.", {name: facts[f"{name}_topic"] for name in ("content", "opening")}
        yield "kind.", dict(zip(KINDS, scores.kinds, strict=True))
        yield "page.", self._over(0, len(lines))
        yield "position.", {x: sums[:-1] / self.total[x] for x, sums in self.before.items()}
        own = facts | {"markup_score": self.markup, "text_score": self.text, "level": ranks}
        own["is_heading"] = ranks > 0
        own |= {name.removeprefix("text_cue."): values for name, values in facts.items()}
        heading = np.maximum(latest(ranks > 0), 0)
        for name, places in (("previous.", lines - 1), ("next.", lines + 1), ("heading.", heading)):
            yield name, {key: values.take(places, mode="clip") for key, values in own.items()}
        yield "heading.", {"lines_away": np.log1p(lines - heading)}
        for reach in (2, 8, 30):
            yield f"window.before_{reach}.", self._over(lines - reach, lines)
            yield f"window.after_{reach}.", self._over(lines + 1, lines + 1 + reach)
        for name, peers in {**self.peers, "section": (ranks > 0).cumsum()}.items():
            yield f"{name}.", self._summary({x: _among(peers, self.own[x]) for x in self.own})
        yield from self._ancestors()
        yield from self._landmarks()

    def _ancestors(self) -> Iterator[tuple[str, Values]]:
        outline, words = self.outline, self.before["words"]
        sizes, parents = self._node_sums("words"), outline.containers[outline.parents]
        around = {"container": self.containers, "parent": parents[self.containers]}
        around["grandparent"] = parents[around["parent"]]
        for name, share in _REGIONS.items():
            around[f"{name}_region"] = self._nearest(sizes / self.total["words"] > share)
        for name, rows in around.items():
            position = (words[:-1] - words[outline.firsts[rows]]) / (sizes[rows] + _TINY)
            yield f"{name}.", self._within(rows) | {"position": position}

    def _landmarks(self) -> Iterator[tuple[str, Values]]:
        """How each line stands to the best containers, the headline and the first paragraph."""
        outline, own, containers = self.outline, self.own, self.containers
        firsts, stops, is_container = outline.firsts, outline.stops, outline.is_container.copy()
        is_container[0] = True
        for name, counted in (("best_by_score.", "likely"), ("best_by_prose.", "prose")):
            scores = self._node_sums(counted) / (self._node_sums("words") + self.total[counted])
            best = first_best(scores * is_container)
            yield name, self._within(best) | self._distance(firsts[best], stops[best])
        headline = find_headline(self.inputs, self.likely)
        yield "headline.", self._distance(headline, headline + 1)
        rows = outline.having(tag_table("article"))
        holders = outline.containers[rows[outline.spans[rows] > 1]]
        article = self._nearest(np.bincount(holders, None, len(firsts)) > 0)
        yield "article.", self._within(article) | {"has_headline": article == article[headline]}
        yield "article.", {"headline_in_any": article[headline] > 0}
        after = self.lines - headline
        scores = own["has_summary"] * (0.3 + self.likely)
        scores += 0.05 * self.prose * self.likely * (after > 0) / (1 + 0.2 * abs(after))
        lead, groups = first_best(scores), self.peers | {"same_container": containers}
        yield "lead.", self._distance(lead, lead + 1) | {"score": scores[lead]}
        yield "lead.", {name: numbers == numbers[lead] for name, numbers in groups.items()}
        densest = first_best(np.bincount(containers, own["prose"] * self.likely))
        yield "densest.", self._distance(firsts[densest], stops[densest])
        yield "densest.", {"same_container": containers == densest}

    def _distance(self, first: int, stop: int) -> dict[str, Array]:
        """How far each line is from the lines `first:stop`, in the text and in the tree."""
        outline, words = self.outline, self.before["words"]
        nearest = self.lines.clip(first, stop - 1)
        is_common = outline.is_container & (outline.firsts <= first) & (outline.stops >= stop)
        shared = self._nearest(is_common)
        return {f"shared_{name}": values for name, values in self._within(shared).items()} | {
            "side": np.sign(self.lines - nearest),
            "lines_away": np.log1p(abs(self.lines - nearest)),
            "words_away": np.log1p(abs(words[nearest] - words[:-1])),
            "levels_away": np.log1p(is_common.sum() - is_common.cumsum()[shared]),
        }

    def _nearest(self, wanted: Array) -> Array:
        """For each line, the nearest container among the wanted nodes."""
        rows = nearest_ancestor(self.outline.parents, wanted & self.outline.is_container)
        found: Array = rows[self.containers]
        return found

    def _node_sums(self, name: str) -> Array:
        sums: Array = self.before[name][self.outline.stops] - self.before[name][self.outline.firsts]
        return sums

    def _within(self, rows: Array | int) -> dict[str, Array]:
        return self._over(self.outline.firsts[rows], self.outline.stops[rows])

    def _over(self, firsts: Array | int, stops: Array | int) -> dict[str, Array]:
        ends = np.clip([firsts, stops], 0, len(self.lines))
        return self._summary({x: sums[ends[1]] - sums[ends[0]] for x, sums in self.before.items()})

    def _summary(self, sums: Values) -> dict[str, Array]:
        """The means, sizes and shares of the page of some lines, given their sums."""
        found = {name: sums[name] / (sums["words"] + _TINY) for name in self.by_word}
        found |= {name: sums[name] / (sums["lines"] + _TINY) for name in self.by_line}
        found |= {name: np.minimum(sums[name], 1) for name in self.present}
        found |= {name: np.log1p(sums[name]) for name in ("words", "lines")}
        return found | {f"share_of_{x}": np.sqrt(abs(sums[x] / self.total[x])) for x in sums}


def _among(groups: Array, values: Array) -> Array:
    """For each value, the sum of those in its group."""
    return np.bincount(groups, values)[groups]
