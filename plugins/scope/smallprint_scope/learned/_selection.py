"""Turns each line's chance into a choice of lines that reads whole."""

from __future__ import annotations

from functools import reduce

import numpy as np

from smallprint_scope.learned._arrays import (
    Array,
    append,
    earliest,
    indices,
    latest,
    prefix_sums,
)
from smallprint_scope.learned._headline import choose_headline
from smallprint_scope.learned._inputs import Inputs
from smallprint_scope.learned._model import Prediction
from smallprint_scope.learned._outline import Outline, tag_table

_WHOLE, _PART = tag_table("table ul ol dl blockquote figure"), tag_table("li td th dt dd")
_PRE, _LANDMARK = tag_table("pre"), tag_table("article main")
_ARTICLE = tag_table("article")
_FOOTER = tag_table("footer")
_CLUTTER = "navigation trail comment related sharing offer advert overlay".split()

# The chance that a line needs. Losing text is worse than keeping junk, but what an article's model
# doubts is nearly always a teaser or a comment.
_CUTOFF = 0.3
_ARTICLE_CUTOFF = 0.55
# Hidden text amid visible content is often a state that does not apply, such as "Sold out".
_HIDDEN_CUTOFF = 0.8
_IN_FLOW = 0.05  # The chance that is enough for a sentence, code or a heading amid kept text.
_ANNOUNCES = 0.7  # The chance that a heading or a lead-in needs to bring its links along.
_SURE = 0.9
_SHORT_GAP = 3  # lines
_LONG_LINE = 15  # words
_LONGEST_PANEL = 30  # lines
# Below this many lines of clutter, the cut-off falls as a power of their number.
_USUAL_CLUTTER = 28
_ARTICLE_CLUTTER = 20  # The same for an article, and for lines outside the content's element.
_TAPER_INSIDE = 4
_TAPER_OUTSIDE = 0.4


class Selection:
    """The lines chosen so far, in `kept`."""

    def __init__(self, outline: Outline, inputs: Inputs, prediction: Prediction) -> None:
        self.outline, self.inputs = outline, inputs
        self._panels = _consent_panels(inputs)
        self.chances: Array = prediction.chances * ~self._panels
        self._article_chance = prediction.kinds["article"]
        cutoff = _CUTOFF + (_ARTICLE_CUTOFF - _CUTOFF) * self._article_chance
        self.cutoff = min(cutoff, self.chances.max() * 0.6)
        self.kept: Array = self.chances >= self.cutoff
        hidden = inputs.facts["hidden"]
        if hidden[self.kept].mean() < 0.5:
            self.kept &= ~hidden | (self.chances > _HIDDEN_CUTOFF)
        self.headline: int | None = None
        self._words = inputs.words + 1
        self._linked = inputs.facts["linked"] > 0.6
        self._clutter = (
            reduce(np.maximum, [inputs.facts[f"markup_cue.{x}"] for x in _CLUTTER]) > 0.3
        )

    def complete(self) -> Array:
        self._keep_structures_whole()
        self._fill_gaps()
        self._add_what_is_announced()
        self._match_headings_to_sections()
        self._drop_near_copies()
        self._lower_cutoff_without_clutter()
        self._drop_site_footer()
        self.kept &= ~self._panels
        self._add_headline()
        self._drop_next_story()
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

    def _fill_gaps(self) -> None:
        """Code between kept lines stays, and so does a doubtful sentence or price among them."""
        outline, containers, facts = self.outline, self.inputs.containers, self.inputs.facts
        before, after = latest(self.kept), earliest(self.kept)
        in_gap = (before >= 0) & (after < outline.size) & (after - before - 1 <= _SHORT_GAP)
        beside = containers == containers[before]
        is_price = facts["marks.currency"] * facts["digits"] > 0
        # A card that keeps its name keeps its price, which is often its last line.
        in_card = beside & (before >= 0) & (facts["field.units"] > 1) & ~facts["hidden"]
        self.kept |= in_card & is_price & (self.chances > self.cutoff / 2)
        beside &= containers == containers.take(after, mode="clip")
        tells = facts["sentence"] | is_price
        tells &= ~self._linked & ~self._clutter & (self.chances > _IN_FLOW)
        self.kept |= in_gap & ((beside & tells) | (_PRE[outline.tags[outline.blocks]] > 0))

    def _add_what_is_announced(self) -> None:
        """A list or a quotation stays after "Ann said:" or "Sources", even if it is only links."""
        outline, facts, is_heading = self.outline, self.inputs.facts, self.inputs.ranks > 0
        is_sure = (self.chances >= _ANNOUNCES) | ~append(self._linked[1:], True)
        announces = self.kept & is_sure & (is_heading | facts["ending.colon"])
        is_near = np.arange(outline.size) - latest(self.kept) <= _SHORT_GAP
        announces |= is_near & is_heading & (facts["label_cue.sources"] > 0.5)
        rows = outline.having(_WHOLE)
        rows = rows[append(announces, False)[outline.firsts[rows] - 1]]
        for first, stop in zip(outline.firsts[rows], outline.stops[rows], strict=True):
            # Where the model kept some of its lines, it is a grid of cards or posts.
            if not (self.kept[first:stop] | self._clutter[first:stop]).any():
                self.kept[first - 1 : stop] = True

    def _drop_near_copies(self) -> None:
        """Pages write a passage once for each width of screen."""
        originals, tags = self.inputs.originals, self.outline.tags[self.outline.blocks]
        distances = np.arange(len(originals)) - originals
        is_copy = (distances > 0) & (distances <= _SHORT_GAP) & self.kept[originals]
        self.kept &= ~(is_copy & (self._words > _LONG_LINE) & (_PART[tags] + _PRE[tags] == 0))

    def _match_headings_to_sections(self) -> None:
        """A kept section keeps its heading, and a last heading with no section goes."""
        ranks = self.inputs.ranks
        headings = indices(ranks)
        body = earliest(ranks == 0)[headings]
        opens = append(self.kept, False)[body] & (body - headings <= 2)
        self.kept[headings[opens & (self.chances[headings] > _IN_FLOW)]] = True
        for line in indices(self.kept)[:0:-1]:
            if not ranks[line] or self._linked[line] or self.chances[line] >= _SURE:
                break
            self.kept[line] = line + 1 == len(ranks)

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
        clutter = self._clutter | ((self.inputs.facts["markup_cue.side"] > 0.3) & self._linked)
        clutter &= self._linked | (self.chances < 0.03)
        count = (clutter | ~inside).sum()
        share = count / (_ARTICLE_CLUTTER if self._article_chance > 0.5 else _USUAL_CLUTTER)
        if share < 1:
            outside = min(count / _ARTICLE_CLUTTER, 1) ** _TAPER_OUTSIDE
            needed = self.cutoff * np.where(inside, share**_TAPER_INSIDE, outside)
            # What is hidden before the content is a dialog, or a message's line for previews.
            clutter[: kept.argmax()] |= self.inputs.facts["hidden"][: kept.argmax()]
            kept |= ~clutter & (self.chances >= needed)

    def _drop_site_footer(self) -> None:
        """A page that marks both its main part and its footer has said which is the content."""
        outline = self.outline
        main = outline.inside(outline.having(_LANDMARK))
        if (self.kept & main).any():
            self.kept &= main | ~outline.inside(outline.having(_FOOTER)) | (self.chances >= _SURE)

    def _add_headline(self) -> None:
        inputs = self.inputs
        self.headline = headline = choose_headline(inputs, self.chances, self.kept)
        if headline is not None:
            # A sticky bar, a trail or a layout for phones repeats the headline.
            copies = (inputs.originals == inputs.originals[headline]) & ~inputs.facts["block.pre"]
            is_early = np.arange(len(copies)) <= headline + _SHORT_GAP
            self.kept &= ~(copies & ((inputs.ranks == 1) | is_early))
            self.kept[headline] = True
            # The next line is a subtitle if its class says so.
            following, named = slice(headline + 1, headline + 2), inputs.facts["markup_cue.hero"]
            is_subtitle = named[following] > named[headline] + 0.3
            self.kept[following] |= is_subtitle & (self.chances[following] > _IN_FLOW)

    def _drop_next_story(self) -> None:
        """A second `article` under a headline of the first one's class was loaded below it."""
        outline, headline, classes = self.outline, self.headline, self.outline.page.nodes.classes
        if headline is None or self._article_chance < _SURE:
            return
        own, titles = classes[outline.blocks[headline]], self.inputs.facts["is_title"]
        for line in headline + 1 + indices(self.inputs.ranks[headline + 1 :] == 1):
            if (
                own
                and classes[outline.blocks[line]] == own
                and titles[line] < 0.4 < titles[headline]
            ):
                starts = outline.firsts[outline.having(_ARTICLE)]
                if ((abs(starts - line) <= _SHORT_GAP) & (starts > (headline + line) / 2)).any():
                    self.kept[line:] = False
                return


def _consent_panels(inputs: Inputs) -> Array:
    """Runs of lines in an overlay that ask for consent. They can be a small page's longest text."""
    facts = inputs.facts
    in_overlay = facts["markup_cue.overlay"] > 0.01
    runs, speaks = (~in_overlay).cumsum(), facts["label_cue.consent"] > 0
    is_control = (facts["styles.label"] > 0.5) | (facts["linked"] > 0.5)
    is_headline = (facts["is_title"] > 0.4) | (inputs.ranks == 1)
    kinds = speaks & is_control, speaks & (facts["text_cue.legal"] > 0), is_headline, in_overlay
    asks, explains, headlines, sizes = (np.bincount(runs, x & in_overlay)[runs] for x in kinds)
    # A page's own policy on cookies has its headline inside, or nothing to press.
    found: Array = (asks > 0) & (explains > 0) & (headlines == 0) & (sizes <= _LONGEST_PANEL)
    return found & in_overlay
