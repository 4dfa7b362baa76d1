"""Turns line-by-line choices into a document that reads whole."""

from __future__ import annotations

import re
from functools import reduce

import numpy as np

from smallprint import lazy_pattern
from smallprint_scope.learned._arrays import (
    Array,
    append,
    earliest,
    indices,
    is_first,
    latest,
    prefix_sums,
    range_sums,
)
from smallprint_scope.learned._clutter import consent_panels, prompts
from smallprint_scope.learned._cutoff import choose_cutoff
from smallprint_scope.learned._inputs import Inputs
from smallprint_scope.learned._model import Prediction
from smallprint_scope.learned._opening import choose_headline, price_lines, subtitle_lines
from smallprint_scope.learned._outline import Outline, tag_table
from smallprint_scope.learned._recipes import recipe_lines

_WHOLE, _PART = tag_table("table ul ol dl blockquote figure"), tag_table("li td th dt dd")
_FIGURE, _PRE, _LANDMARK = tag_table("figure"), tag_table("pre"), tag_table("article main")
_QUOTE = tag_table("blockquote")
_FURNITURE = "navigation trail side comment related sharing offer overlay".split()
_CLUTTER = "navigation trail comment related sharing offer advert overlay".split()
_SOURCES = lazy_pattern(
    r"(?:sources?|references|citations|bibliography|works cited|quellen|fuentes|références"
    r"|[参參]考(?:[资資]料|文[献獻]|链接|来源)?|(?:[资資]料)?[来來]源|出典) ?[:：]?",
    re.IGNORECASE,
)

_SHORT_GAP = 3  # lines
_CARD = 6  # lines
_ANNOUNCES, _SURE = 0.7, 0.9
_LEAD_IN = 8  # words
_LONG_LINE = 15  # words
# Below this many lines of clutter, the cut-off falls as a power of their number.
_USUAL_CLUTTER, _TAPER_INSIDE, _TAPER_OUTSIDE = 20, 4, 0.4
# The chance that is enough for a line whose neighbours or section are kept.
_IN_GAP, _IN_FLOW, _CAPTION, _HEADING = 0.2, 0.02, 0.03, 0.05


class Selection:
    """The lines chosen so far, in `kept`."""

    def __init__(self, outline: Outline, inputs: Inputs, prediction: Prediction) -> None:
        self.outline, self.inputs, self._kinds = outline, inputs, prediction.kinds
        self._panels = consent_panels(outline, inputs, prediction.chances)
        self.chances: Array = prediction.chances * ~self._panels
        self.cutoff, self.expected_f1 = choose_cutoff(self.chances, inputs.words, self._kinds)
        self.kept: Array = self.chances >= self.cutoff
        self.headline: int | None = None
        self._words = inputs.words + 1
        self._linked = inputs.facts["linked"] > 0.6
        self._clutter = self._cued(_CLUTTER)
        self._tags = outline.tags[outline.blocks]

    def complete(self) -> Array:
        self._keep_structures_whole()
        self._fill_gaps()
        self._drop_copies()
        self._add_quotations()
        self._add_sources()
        self._match_headings_to_sections()
        self._drop_dangling_end()
        self._lower_cutoff_without_clutter()
        self.kept &= ~(self._panels | prompts(self.outline, self.inputs, self.chances, self.kept))
        self._add_opening()
        return self.kept if self.kept.any() else self.chances >= self.cutoff

    def _keep_structures_whole(self) -> None:
        """A table, list, quotation or figure is kept or left as one."""
        outline = self.outline
        rows, parts = outline.having(_WHOLE), outline.having(_PART)
        firsts, stops = outline.firsts[rows], outline.stops[rows]
        parts = parts[outline.spans[parts] > 0]
        counts = prefix_sums(np.bincount(outline.firsts[parts], None, outline.size))
        # Longer items are posts, cards or a page's layout, whose lines are judged one by one.
        simple = stops - firsts <= 1.5 * (counts[stops] - counts[firsts]) + 2
        chosen = prefix_sums(self.kept)
        some = chosen[stops] - chosen[firsts]
        partial = simple & (some > 0) & (some < stops - firsts)
        likely, words = prefix_sums(self.chances * self._words), prefix_sums(self._words)
        for first, stop in zip(firsts[partial][::-1], stops[partial][::-1], strict=True):
            chance = (likely[stop] - likely[first]) / (words[stop] - words[first])
            self.kept[first:stop] = chance >= 0.8 * self.cutoff
        self._keep_amid_prose(firsts[simple], stops[simple])

    def _keep_amid_prose(self, firsts: Array, stops: Array) -> None:
        """A structure between two kept paragraphs is content, unless it is links or clutter."""
        before, after = self._neighbours()
        inner = (firsts > 0) & (stops < self.outline.size) & (firsts < stops)
        firsts, stops = firsts[inner], stops[inner]
        before, after = before[firsts - 1], after[stops]
        close = firsts - before + after - stops <= _SHORT_GAP
        cluttered = prefix_sums(self._words * (self._linked | self._clutter))
        words = prefix_sums(self._words)
        plain = 2 * (cluttered[stops] - cluttered[firsts]) < words[stops] - words[firsts]
        # Links that a kept heading or lead-in announces are what the author meant to list.
        announced = (before == firsts - 1) & (self.chances[before] >= _ANNOUNCES)
        announced &= (self.inputs.ranks[before] > 0) | self.inputs.facts["ending.colon"][before]
        cued = prefix_sums(self._clutter)
        plain |= announced & (cued[stops] == cued[firsts])
        amid = close & plain & self._share_container(before, after)
        self.kept |= range_sums(firsts[amid], stops[amid], self.outline.size) > 0

    def _neighbours(self) -> tuple[Array, Array]:
        """For each line, the nearest kept line up to it or -1, and from it on or the size."""
        return latest(self.kept), earliest(self.kept)

    def _share_container(self, before: Array, after: Array) -> Array:
        """Whether one of two lines stands directly in a container that holds the other."""
        containers, firsts, stops = self.inputs.containers, self.inputs.firsts, self.inputs.stops
        joined = stops[containers[before]] > after
        joined |= firsts[containers.take(after, mode="clip")] <= before
        flowing: Array = joined & (before >= 0) & (after < len(containers))
        return flowing

    def _fill_gaps(self) -> None:
        """Keep what stands in the flow of kept text: sentences, prices, code and figures."""
        outline, containers, facts = self.outline, self.inputs.containers, self.inputs.facts
        before, after = self._neighbours()
        short_gap = (before >= 0) & (after < outline.size) & (after - before - 1 <= _SHORT_GAP)
        beside = (containers == containers[before]) | (
            containers == containers.take(after, mode="clip")
        )
        in_flow = self._share_container(before, after) & ~self._linked & ~self._clutter
        ends = facts["sentence"] | facts["ending.colon"] | facts["ending.question"]
        sentence = ends & (self._words > 1)
        figure = outline.inside(outline.having(_FIGURE))
        self.kept |= in_flow & ((beside & sentence) | (short_gap & (self.chances > _IN_FLOW)))
        priced = (facts["marks.currency"] > 0) & (facts["digits"] > 0) & ~facts["copy"]
        self.kept |= short_gap & beside & priced & ~self._linked & ~self._clutter
        self.kept |= short_gap & (self.chances >= _IN_GAP) & ~self._linked
        self.kept |= short_gap & ((_PRE[self._tags] > 0) | (figure & (self.chances >= _CAPTION)))

    def _drop_copies(self) -> None:
        """Pages write a passage once for each width of screen, or for each turn of a carousel."""
        lines = indices(self.kept)
        again = self.kept.copy()
        again[lines[is_first(self.inputs.originals[lines])]] = False
        in_structure = (_PART[self._tags] > 0) | (_PRE[self._tags] > 0)
        # Further away a likely copy is meant, as a parameter's description is under each function.
        near = np.arange(len(again)) - self.inputs.originals <= _SHORT_GAP
        needless = (near | (self.chances < _SURE)) & (self._words > _LONG_LINE) & ~in_structure
        self.kept &= ~(again & needless)

    def _add_quotations(self) -> None:
        """Without the quotation after "Ann said:", the next words would read as Ann's."""
        rows = self.outline.having(_QUOTE)
        announces = np.concatenate([[False], self.kept & self.inputs.facts["ending.colon"]])
        self.kept |= self.outline.inside(rows[announces[self.outline.firsts[rows]]])

    def _add_sources(self) -> None:
        """A list of sources looks like any list of links, but for the heading above it."""
        before, texts = latest(self.kept), self.outline.texts
        near = (before >= 0) & (np.arange(len(texts)) - before <= _SHORT_GAP)
        for heading in indices(near & (self.inputs.ranks > 0)).tolist():
            if _SOURCES.fullmatch(texts[heading]):
                stop, last = heading + 1, self.inputs.stops[self.inputs.containers[heading]]
                while stop < last and _PART[self._tags[stop]]:
                    stop += 1
                self.kept[heading:stop] |= stop > heading + 1

    def _match_headings_to_sections(self) -> None:
        """A heading goes with its section."""
        ranks, kept, size = self.inputs.ranks, self.kept, self.outline.size
        headings = indices(ranks)
        body = earliest(ranks == 0)[headings]
        # One line, such as a recipe's yield, can stand between a heading and its kept list.
        items = append(kept & (_PART[self._tags] > 0), False, False)
        notes = body[items[body + 1] & (self.chances[headings] > _HEADING)]
        kept[notes] |= (self.chances[notes] > _HEADING) & ~self._linked[notes]
        opens = append(kept, False)[body] & (body - headings <= 2)
        # A card's excerpt makes no sense without its title, however much that looks like a link.
        containers = self.inputs.containers[headings]
        in_card = (self.inputs.stops - self.inputs.firsts)[containers] <= _CARD
        in_card &= self.inputs.stops[containers] > body
        kept[headings[opens & (in_card | (self.chances[headings] > _HEADING))]] = True

        following, chosen = append(headings, size)[1:], prefix_sums(kept)
        empty = (chosen[following] == chosen[headings + 1]) & (following > headings + 1)
        childless = append(ranks * kept, 0)[following] <= ranks[headings]
        bare = empty & childless & ~self._linked[headings]
        kept[headings[bare & (self.chances[headings] < 0.6)]] = False

    def _drop_dangling_end(self) -> None:
        """A last heading or lead-in that introduces text which was left out."""
        inputs, size = self.inputs, self.outline.size
        for line in indices(self.kept)[:0:-1].tolist():
            leads_in = inputs.facts["ending.colon"][line] and self._words[line] <= _LEAD_IN
            if not (inputs.ranks[line] or leads_in) or self._linked[line] or line + 1 == size:
                return
            # What it introduces can also be a picture, which is no line of text.
            pictured = inputs.facts["objects.img"][line + 1] and not self._linked[line + 1]
            if pictured or self.chances[line] >= _SURE:
                return
            self.kept[line] = False

    def _add_opening(self) -> None:
        outline, inputs = self.outline, self.inputs
        self.headline = headline = choose_headline(inputs, self.chances, self.kept)
        start = int(self.kept.argmax()) if headline is None else headline
        for line in price_lines(outline, inputs, start, self._kinds.get("product", 0)):
            self.kept[line] = True
        headings = indices(self.kept & (inputs.ranks > 0)).tolist()
        for line in recipe_lines(outline.texts, headings):
            self.kept[line] = True
        if headline is None:
            return
        # A sticky bar, a trail or a layout for phones repeats the headline.
        lines = np.arange(outline.size)
        copies = (inputs.originals == inputs.originals[headline]) & (_PRE[self._tags] == 0)
        self.kept &= ~(copies & ((inputs.ranks == 1) | (lines <= headline + _SHORT_GAP)))
        self.kept[headline] = True
        for line in subtitle_lines(outline, inputs, self.chances, headline):
            self.kept[line] |= not self.kept[inputs.originals == inputs.originals[line]].any()

    def _lower_cutoff_without_clutter(self) -> None:
        """The less clutter lies around the content, the less is likely to lie inside it."""
        outline, kept = self.outline, self.kept
        chosen, rows = prefix_sums(kept * self._words), outline.having(_LANDMARK)
        rows = rows[chosen[outline.stops[rows]] - chosen[outline.firsts[rows]] > 0.8 * chosen[-1]]
        if len(rows):
            first, stop = outline.firsts[rows[-1]], outline.stops[rows[-1]]
        else:
            first, stop = kept.argmax(), outline.size - kept[::-1].argmax()
        inside = np.zeros(outline.size, bool)
        inside[first:stop] = True
        clutter = self._clutter | (self._cued(_FURNITURE) & self._linked)
        clutter &= self._linked | (self.chances < 0.03)
        share = min((clutter | ~inside).sum() / _USUAL_CLUTTER, 1)
        if share < 1:
            needed = self.cutoff * np.where(inside, share**_TAPER_INSIDE, share**_TAPER_OUTSIDE)
            kept |= ~clutter & (self.chances >= needed)

    def _cued(self, cues: list[str]) -> Array:
        return reduce(np.maximum, [self.inputs.facts[f"markup_cue.{cue}"] for cue in cues]) > 0.3
