"""Turns each line's chance into a choice of lines that reads whole."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from smallprint_scope.learned._arrays import (
    Array,
    append,
    earliest,
    first_best,
    indices,
    integers,
    latest,
    prefix_sums,
)
from smallprint_scope.learned._inputs import FACT_ROWS, Inputs
from smallprint_scope.learned._outline import Outline, tag_table
from smallprint_scope.learned._units import NEIGHBOURHOODS

_WHOLE, _PART = tag_table("table ul ol dl blockquote figure"), tag_table("li td th dt dd")
_TABLE, _CELL = tag_table("table"), tag_table("td th")
_MENU, _OPTION = tag_table("select"), tag_table("option")
_UNIT = NEIGHBOURHOODS.index("unit")
_CLUTTER = "navigation trail comment related sharing offer advert overlay".split()
_CLUTTER_ROWS = np.array([FACT_ROWS[f"markup_cue.{name}"] for name in _CLUTTER])

# The chance that a line needs. Losing text is worse than keeping junk, but what an article's model
# doubts is nearly always a teaser or a comment.
_CUTOFF = 0.3
_ARTICLE_CUTOFF = 0.55
# Hidden text amid visible content is often a state that does not apply, such as "Sold out".
_HIDDEN_CUTOFF = 0.8
_IN_FLOW = 0.05  # The chance that is enough for a sentence, code or a heading amid kept text.
_ANNOUNCES = 0.7  # The chance that a heading or a lead-in needs to bring its links along.
_SURE = 0.9
_EVEN = 0.5
_NEARLY = 0.75  # The share of the cut-off that is enough for a passage to go on.
_DOUBTFUL = 0.15  # The chance that is enough for a card's price or a linked heading.
_MOSTLY = 0.6  # The mean chance at which a list in a unit is whole, whatever its fields say.
_SHORT_GAP = 3  # lines
_SHORT_HEADING = 6  # words. A longer heading says something by itself.
_LONG_LINE = 15  # words
_FEWEST_KEPT = 2  # lines of a field, for the others to follow
_KEPT_SHARE = 1 / 3  # The same as a share of the field. An article needs half.
_LONGEST_PANEL = 30  # lines
# Below this many lines of clutter, the cut-off falls as a power of their number.
_USUAL_CLUTTER = 28
_ARTICLE_CLUTTER = 20  # The same for an article, and for lines outside the content's element.
_TAPER_INSIDE = 4
_TAPER_OUTSIDE = 0.4
# A headline with no heading tag is looked for in these many lines around the content's start.
_LINES_BEFORE = 25
_LINES_AFTER = 5


class Prediction(NamedTuple):
    chances: Array
    """How likely each line is to be content."""
    article: float
    """How likely the page is to be an article."""


class Selection:
    """The lines chosen so far, in `kept`."""

    def __init__(self, outline: Outline, inputs: Inputs, prediction: Prediction) -> None:
        self.outline, self.inputs = outline, inputs
        self._panels = _consent_panels(inputs)
        self.chances: Array = prediction.chances * ~self._panels
        self._article_chance = prediction.article
        cutoff = _CUTOFF + (_ARTICLE_CUTOFF - _CUTOFF) * self._article_chance
        self.cutoff = min(cutoff, self.chances.max() * 0.6)
        self.kept: Array = self.chances >= self.cutoff
        self._hidden, self._linked = inputs.fact("hidden") > 0, inputs.fact("linked") > 0.6
        if 2 * np.count_nonzero(self._hidden & self.kept) < np.count_nonzero(self.kept):
            self.kept &= ~self._hidden | (self.chances > _HIDDEN_CUTOFF)
        self.headline: int | None = None
        self._words, self._structures = inputs.words + 1, outline.having(_WHOLE)
        self._is_price = inputs.fact("marks.currency") * inputs.fact("digits") > 0
        self._containers = outline.containers[outline.blocks]
        self._is_item = _PART[outline.tags[outline.blocks]] > 0
        self._is_field = inputs.fact("field.units") > 1
        self._clutter = inputs.facts[_CLUTTER_ROWS].max(axis=0) > 0.3

    def complete(self) -> Array:
        self._drop_strays()
        self._keep_fields_whole()
        self._keep_structures_whole()
        self._extend_passages()
        self._fill_gaps()
        self._add_labels()
        self._keep_paid_marks()
        self._add_what_is_announced()
        self._match_headings_to_sections()
        self._head_prices()
        self._drop_near_copies()
        self._lower_cutoff_without_clutter()
        self.kept &= ~self._panels
        self._add_headline()
        self._leave_no_blanks()
        self._drop_next_story()
        return self.kept if self.kept.any() else self.chances >= self.cutoff

    def _drop_strays(self) -> None:
        """A doubtful price or heading that is far from all content is another product's."""
        kept, ranks = self.kept, self.inputs.ranks
        lines = indices(kept)
        groups = append(np.diff(lines[::-1]) < -_SHORT_GAP, False)[::-1].cumsum()
        is_likely = np.bincount(groups, self.chances[lines] >= _EVEN) > 0
        if is_likely.any():
            is_stray = ~is_likely & (np.bincount(groups) <= _SHORT_GAP)
            is_stray &= np.bincount(groups, (self._is_price | (ranks > 1))[lines]) > 0
            kept[lines[is_stray[groups] & (ranks[lines] != 1)]] = False

    def _extend_passages(self) -> None:
        """A passage is not cut where its lines' chances dip a little, nor after its heading."""
        kept, containers = self.kept, self._containers
        goes_on = containers == np.roll(containers, 1)
        is_body = np.roll(kept & (self.inputs.ranks > 0), 1) & ~self._linked
        is_near = self.chances > np.where(is_body, _DOUBTFUL, _NEARLY * self.cutoff)
        joins = kept | (is_near & (self._words > _SHORT_HEADING) & ~self._hidden & ~self._clutter)
        passages = (~(joins & np.roll(joins, 1) & goes_on)).cumsum()
        kept |= joins & (np.bincount(passages, kept)[passages] > 0)

    def _keep_fields_whole(self) -> None:
        """A field that many units keep is kept in them all, or its lack would say something.

        A card that keeps its name also keeps its price, which is often its last line.
        """
        before, containers = latest(self.kept), self._containers
        wanted = self._is_price & (containers == containers[before]) & (before >= 0)
        wanted &= (self.chances > _DOUBTFUL) & ~self._hidden
        # Reviews in a closed tab follow each other, but a hidden state does not follow a shown one.
        fields = 2 * self.inputs.fields + self._hidden
        share = 0.5 if self._article_chance > 0.5 else _KEPT_SHARE
        needed = np.maximum(np.bincount(fields) * share, _FEWEST_KEPT)
        wanted |= (np.bincount(fields, self.kept) >= needed)[fields]
        self.kept |= wanted & self._is_field & (self.chances > _IN_FLOW)

    def _keep_structures_whole(self) -> None:
        """A table, list, quotation or figure is kept or left as one, unless it is the page."""
        outline, rows, chosen = self.outline, self._structures, prefix_sums(self.kept)
        some = chosen[outline.stops[rows]] - chosen[outline.firsts[rows]]
        rows = rows[(some > 0) & (some < outline.spans[rows]) & (outline.shares[rows] < 0.9)]
        if not len(rows):
            return
        parts, firsts, stops = outline.having(_PART), outline.firsts[rows], outline.stops[rows]
        parts = outline.firsts[parts[outline.spans[parts] > 0]]
        items = parts.searchsorted(stops) - parts.searchsorted(firsts)
        # Longer items are posts, cards or a page's layout, whose lines are judged one by one.
        simple = stops - firsts <= 1.5 * items + 2
        likely, words = prefix_sums(self.chances * self._words), prefix_sums(self._words)
        # Every cell and item joins, but not a control or a hidden state that stands among them.
        may_join = self.kept | (self._is_item & ~self._hidden) | (self.chances > _IN_FLOW)
        # A post's author can stand in a list with a rank and a count of posts.
        stays = self.kept & self._is_field & (self.chances > _ANNOUNCES)
        for first, stop in zip(firsts[simple][::-1], stops[simple][::-1], strict=True):
            chance = (likely[stop] - likely[first]) / (words[stop] - words[first])
            if chance < self.cutoff:
                self.kept[first:stop] = stays[first:stop]
            elif chance > _MOSTLY or not stays[first:stop].any():
                self.kept[first:stop] = may_join[first:stop]

    def _leave_no_blanks(self) -> None:
        """An empty cell says "not included", and a menu cut short says "not on offer"."""
        outline, kept = self.outline, self.kept
        tags, chosen = outline.tags[outline.blocks], prefix_sums(kept)
        is_cell = (_CELL[tags] > 0) & (outline.spans[outline.blocks] == 1) & ~self._hidden
        is_cell &= (outline.spans[outline.parents[outline.blocks]] > 1) & ~self._clutter
        for holder, parts in (_TABLE, is_cell), (_MENU, (_OPTION[tags] > 0) & self._is_price):
            rows, sums = outline.having(holder), prefix_sums(parts)
            firsts, stops = outline.firsts[rows], outline.stops[rows]
            # A table whose cells hold several lines each lays out a page or a thread.
            is_plain = sums[stops] - sums[firsts] > _MOSTLY * (stops - firsts)
            is_begun = chosen[stops] - chosen[firsts] >= np.maximum(
                _KEPT_SHARE * (stops - firsts), _FEWEST_KEPT
            )
            kept |= parts & outline.inside(rows[is_plain & is_begun])

    def _fill_gaps(self) -> None:
        """Code between kept lines stays, and so does a doubtful sentence or price among them."""
        fact, containers = self.inputs.fact, self._containers
        before, after = latest(self.kept), earliest(self.kept)
        in_gap = (before >= 0) & (after < len(after)) & (after - before - 1 <= _SHORT_GAP)
        beside = containers == containers[before]
        beside &= containers == containers.take(after, mode="clip")
        tells = (fact("sentence") > 0) | self._is_price
        tells &= ~self._linked & ~self._clutter & (self.chances > _IN_FLOW)
        self.kept |= in_gap & ((beside & tells) | (fact("block.pre") > 0))

    def _add_labels(self) -> None:
        """A value keeps its label, which ends in a colon or was kept in an earlier card."""
        fact, kept, containers = self.inputs.fact, self.kept, self._containers
        labels = append(kept[1:] & (containers[:-1] == containers[1:]), False)
        labels &= (self._words <= _SHORT_HEADING) & (fact("styles.label") <= 0.5)
        was_kept = (fact("field.units") > 0) & kept[self.inputs.originals]
        labels &= was_kept | (fact("ending.colon") > 0)
        kept |= labels & ~self._linked & ~self._hidden

    def _keep_paid_marks(self) -> None:
        """Without its "Sponsored", an advertisement would pass for one of the results."""
        fact, around = self.inputs.fact, self.inputs.around
        marks = (fact("label_cue.paid") > 0) & (self._words <= _SHORT_HEADING) & ~self._hidden
        for line in indices(marks & (fact("unit.siblings") > 0)):
            card = slice(around.firsts[_UNIT, line], around.stops[_UNIT, line])
            has_entry = (self.kept[card] & (self._linked[card] | self._is_price[card])).any()
            self.kept[line] |= has_entry and card.stop - card.start <= _LONGEST_PANEL

    def _add_what_is_announced(self) -> None:
        """A list or a quotation stays after "Ann said:" or "Sources", even if it is only links."""
        outline, fact, kept, ranks = self.outline, self.inputs.fact, self.kept, self.inputs.ranks
        is_sure = (self.chances >= _ANNOUNCES) | ~append(self._linked[1:], True)
        # What follows a headline is a byline or a row of buttons.
        announces = kept & is_sure & ((ranks > 1) | (fact("ending.colon") > 0))
        is_near = np.arange(outline.size) - latest(kept) <= _SHORT_GAP
        cites = (kept | (is_near & (ranks > 0))) & (fact("label_cue.sources") > 0.4)
        announces = append(cites | (announces & (fact("label_cue.stories") == 0)), False)
        for row in self._structures[announces[outline.firsts[self._structures] - 1]]:
            first, stop = outline.firsts[row], outline.stops[row]
            # A list of links that no content follows holds teasers, unless it holds sources.
            is_last = self._linked[first] and not kept[stop : stop + _SHORT_GAP].any()
            if is_last and not cites[first - 1] and outline.page.nodes.tags[row] != "blockquote":
                continue
            # Where the model kept some of its lines, it is a grid of cards or posts.
            kept[first - 1 : stop] |= not (kept[first:stop] | self._clutter[first:stop]).any()

    def _drop_near_copies(self) -> None:
        """Pages write a passage once for each width of screen."""
        originals, fact = self.inputs.originals, self.inputs.fact
        distances = np.arange(len(originals)) - originals
        is_copy = (distances > 0) & (distances <= _SHORT_GAP) & (self._words > _LONG_LINE)
        self.kept &= ~(is_copy & self.kept[originals] & ~self._is_item & (fact("block.pre") == 0))

    def _match_headings_to_sections(self) -> None:
        """A kept section keeps its heading, and a heading goes if all that it heads has gone."""
        ranks, fact, kept = self.inputs.ranks, self.inputs.fact, self.kept
        headings = indices(ranks)
        body, chances = earliest(ranks == 0)[headings], self.chances[headings]
        opens = append(kept, False)[body] & (body - headings <= 2)
        # A linked heading may be a teaser's, unless it is a new one of a series that is kept.
        fields = self.inputs.fields
        in_series = (np.bincount(fields, kept)[fields] >= _FEWEST_KEPT) & (fact("copy") == 0)
        needed = np.where((self._linked & ~in_series)[headings], _DOUBTFUL, _IN_FLOW)
        kept[headings[opens & (chances > needed)]] = True
        # A card's name and a question say something even with nothing below them.
        stands_alone = self._linked | (fact("ending.question") > 0)
        stands_alone |= fact("unit.opens") * fact("field.share") > 0.9
        first, nexts = kept.argmax(), append(earliest(kept), len(kept))
        for line in headings[(kept & ~stands_alone)[headings] & (chances < _SURE)][::-1].tolist():
            # If the next kept line was a heading that has just gone, its entry leads on.
            following, is_label = nexts[nexts[line + 1]], self._words[line] <= _SHORT_HEADING
            is_empty = following == len(kept) or (is_label and 0 < ranks[following] <= ranks[line])
            if is_empty and following > line + 1 and line > first:
                kept[line], nexts[line] = False, following

    def _head_prices(self) -> None:
        """Without their heading, the prices of other products would pass for the page's own."""
        outline, kept, ranks = self.outline, self.kept, self.inputs.ranks
        prices = indices(kept & self._is_price & (self._words <= _LONG_LINE))
        if not len(prices):
            return
        # Shops often set such a heading in a plain block.
        is_label = (self.inputs.fact("label_cue.others") > 0) | (self.chances > _DOUBTFUL)
        is_label &= (self._words <= _SHORT_HEADING) & ~self._linked & ~self._is_field
        is_label &= append(self.inputs.fact("unit.opens")[1:] * self._is_field[1:] > 0, False)
        ranks = np.where(is_label & (ranks == 0), 2, ranks)
        for line in indices(((ranks > 0) & ~kept & ~self._hidden)[: prices[-1]]).tolist():
            box = self._containers[line]
            while box and outline.spans[box] <= _SHORT_GAP:
                box = outline.containers[outline.parents[box]]
            if (
                outline.firsts[box] == line
                and prices[prices.searchsorted(line)] < outline.stops[box]
            ):
                between = ranks[line + 1 : line + 1 + kept[line + 1 :].argmax() + 1]
                kept[line] = not ((between > 0) & (between <= ranks[line])).any()
                # Without its own price, the heading would take the next one.
                if kept[line] and self._is_price[line + 1] and not self._hidden[line + 1]:
                    kept[line + 1] |= self._containers[line + 1] == self._containers[line]

    def _lower_cutoff_without_clutter(self) -> None:
        """The less clutter lies around the content, the less is likely to lie inside it."""
        outline, kept, fact = self.outline, self.kept, self.inputs.fact
        clutter = self._clutter | ((fact("markup_cue.side") > 0.3) & self._linked)
        clutter &= self._linked | (self.chances < 0.03)
        is_article = self._article_chance > 0.5
        usual = _ARTICLE_CLUTTER if is_article else _USUAL_CLUTTER
        if np.count_nonzero(clutter) >= usual:
            return
        rows = integers(sorted(outline.page.rows("article") + outline.page.rows("main")))
        chosen = prefix_sums(kept * self._words)
        rows = rows[chosen[outline.stops[rows]] - chosen[outline.firsts[rows]] > 0.8 * chosen[-1]]
        # Headings alone are no content, so what follows them is inside it.
        amid_kept = (earliest(kept) < len(kept)) | self.inputs.ranks[kept].all()
        amid_kept &= latest(kept) >= 0
        inside = outline.inside(rows[-1:]) if len(rows) else amid_kept
        if (count := np.count_nonzero(clutter | ~inside)) < usual:
            outside = min(count / _ARTICLE_CLUTTER, 1) ** _TAPER_OUTSIDE
            needed = self.cutoff * np.where(inside, (count / usual) ** _TAPER_INSIDE, outside)
            # What is hidden before the content is a dialog, or a message's line for previews.
            # Nor is anything helped above a page's title, if the content begins with that.
            first = kept.argmax()
            clutter[:first] |= self._hidden[:first] | (self.inputs.ranks[first] == 1)
            # Like units beside an article are teasers, unless the model has chosen them.
            clutter |= (fact("unit.siblings") > 1) & self._linked & is_article
            kept |= ~clutter & (self.chances >= needed)
        # With so little clutter the model takes a footer for content, so the page's marks decide.
        in_main = fact("landmarks.main") + fact("landmarks.article") > 0.1
        if (kept & in_main).any():
            kept &= in_main | (fact("landmarks.footer") < 0.1) | (fact("contact") > 0)

    def _add_headline(self) -> None:
        inputs, fact = self.inputs, self.inputs.fact
        self.headline = headline = choose_headline(inputs, self.chances, self.kept)
        if headline is None:
            return
        # A sticky bar, a trail or a layout for phones repeats the headline.
        copies = indices(inputs.originals == inputs.originals[headline])
        is_repeat = (inputs.ranks[copies] == 1) | (copies <= headline + _SHORT_GAP)
        self.kept[copies[is_repeat & (fact("block.pre")[copies] == 0)]] = False
        self.kept[headline] = True
        # The next line is a subtitle if its class or the page's description says so.
        if (line := headline + 1) < len(self.kept) and not (self._linked | self._hidden)[line]:
            is_named = fact("markup_cue.hero")[line] > fact("markup_cue.hero")[headline] + 0.3
            is_described = fact("is_summary")[line] * fact("from_summary")[line] > 0.6
            is_likely = self.chances[line] > _IN_FLOW or self._words[line] > _SHORT_HEADING
            self.kept[line] |= is_likely and (is_named or is_described)

    def _drop_next_story(self) -> None:
        """A second `article` under a headline of the first one's class was loaded below it."""
        outline, headline, classes = self.outline, self.headline, self.outline.page.nodes.classes
        if headline is None or self._article_chance < _SURE:
            return
        own, titles = classes[outline.blocks[headline]], self.inputs.fact("is_title")
        for line in headline + 1 + indices(self.inputs.ranks[headline + 1 :] == 1):
            is_alike = own and classes[outline.blocks[line]] == own
            if is_alike and titles[line] < 0.4 < titles[headline]:
                starts = outline.firsts[integers(outline.page.rows("article"))]
                if ((abs(starts - line) <= _SHORT_GAP) & (starts > (headline + line) / 2)).any():
                    self.kept[line:] = False
                return


def _consent_panels(inputs: Inputs) -> Array:
    """Runs of lines in an overlay that ask for consent. They can be a small page's longest text."""
    fact = inputs.fact
    in_overlay = fact("markup_cue.overlay") > 0.01
    speaks = in_overlay & (fact("label_cue.consent") > 0)
    if not speaks.any():
        return speaks
    runs = (~in_overlay).cumsum()
    is_control = (fact("styles.label") > 0.5) | (fact("linked") > 0.5)
    is_headline = (fact("is_title") > 0.4) | (inputs.ranks == 1)
    is_legal = (fact("text_cue.legal") > 0) & (inputs.words > _SHORT_HEADING)
    kinds = speaks & is_control, speaks & is_legal, is_headline, in_overlay
    asks, explains, headlines, sizes = (np.bincount(runs, x & in_overlay)[runs] for x in kinds)
    # A page's own policy on cookies has its headline inside, or nothing to press.
    found: Array = (asks > 0) & (explains > 0) & (headlines == 0) & (sizes <= _LONGEST_PANEL)
    return found & in_overlay


def find_headline(inputs: Inputs, likely: Array) -> int:
    """The line that is most like the page's headline."""
    fact, ranks = inputs.fact, inputs.ranks
    scores = fact("is_title") + (ranks == 1) * 0.7 + (ranks > 0) * 0.2
    return first_best(scores + 0.5 * likely - 0.3 * fact("linked"))


def choose_headline(inputs: Inputs, chances: Array, kept: Array) -> int | None:
    """The line that is the page's headline, if it shows one."""
    line = find_headline(inputs, chances)
    ranks, fact, likeness = inputs.ranks, inputs.fact, inputs.fact("is_title")
    outdone = (kept & (likeness >= max(likeness[line], 0.4))).any() and not kept[line]
    if (ranks[line] and likeness[line] > 0.4) or (ranks[line] == 1 and not outdone):
        copies = (inputs.originals == inputs.originals[line]) & (ranks == ranks[line])
        shown = indices(copies & (fact("hidden") == 0))
        return int(shown[kept[shown].argmax()]) if len(shown) else line
    # Older templates set the headline in a plain block, a little above the content.
    start = int(kept.argmax())
    near = np.arange(len(kept))[max(start - _LINES_BEFORE, 0) : start + _LINES_AFTER]
    near = near[(likeness[near] > 0.5) & (fact("from_title")[near] > 0.9)]
    near = near[(fact("linked")[near] < 0.5) & (fact("hidden")[near] == 0)]
    return int(near[-1]) if len(near) else None
