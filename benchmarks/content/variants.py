"""Makes pages of the sorts that the corpus lacks, by changing its own."""

from __future__ import annotations

import re
from codecs import encode
from collections.abc import Callable, Sequence
from copy import deepcopy
from random import Random
from typing import Any

import numpy as np
from lxml import html

from benchmarks.content.corrections import Corrected
from benchmarks.content.labels import Labels, marked_lines, read_outline
from benchmarks.content.written import MARK, prompt
from smallprint import Page
from smallprint_scope.learned._arrays import Array, indices, prefix_sums
from smallprint_scope.learned._inputs import Inputs
from smallprint_scope.learned._outline import Outline

_FEWEST_WORDS = 60
_MOST_WORDS = 500
_NEXT_STORY_SHARE = 0.25
_SENTENCE = 5  # words
_FEW_SENTENCES = 10
_LONGEST_FEED = 400  # lines
_SUMMARY = 80  # characters
_OUTERMOST = ("html", "body")
_WORD = re.compile(r"[\u3400-\u9fff]|[^\s\u3400-\u9fff]+\s*")

Addition = Callable[[Any, list[Any]], None]
"""Changes a page, given the element around the content and the content's paragraphs.

Furniture that it adds is marked.
"""


def brief(words: Array, labels: Labels, random: np.random.Generator) -> Array:
    """The lines to remove so that a page has little content: a news brief, a thread of two posts.

    The corpus's articles are long, so keeping a teaser beside one costs almost nothing. Beside a
    brief it costs the page, and the model must have seen that to learn it.
    """
    wanted = np.exp(random.uniform(np.log(_FEWEST_WORDS), np.log(_MOST_WORDS)))
    reached, content = (words * labels.shares).cumsum(), indices(labels.shares > 0.5)
    removed = np.zeros(len(words), bool)
    if reached[-1] > 1.5 * wanted and len(content) > 3:
        # Half of the briefs keep their last line.
        removed[reached.searchsorted(0.85 * wanted) + 1 : content[-1] + random.integers(2)] = True
    return removed


def bare(outline: Outline, labels: Labels, random: np.random.Generator) -> Array:
    """The lines to remove so that a page has little furniture, as a small site's pages do."""
    rows = _outermost(outline, labels.known & (labels.shares < 0.5))
    # The larger a piece of furniture, the likelier it is to go.
    stays = random.uniform(0.3, 1) ** np.sqrt(outline.spans[rows])
    return outline.inside(rows[random.random(len(rows)) > stays])


def unlinked(inputs: Inputs, labels: Labels, random: np.random.Generator) -> Array:
    """The lines to remove so that a page has no menus, and only a little furniture in sentences."""
    is_furniture = labels.shares < 0.5
    is_sentence = is_furniture & (inputs.words > _SENTENCE) & (inputs.fact("linked") < 0.5)
    stays = is_sentence & (random.random(len(is_sentence)) * is_sentence.sum() < _FEW_SENTENCES)
    removed: Array = is_furniture & ~stays & (inputs.ranks != 1)
    return removed


def vary(
    outline: Outline, labels: Labels, removed: Array, additions: Sequence[Addition]
) -> tuple[Outline, Labels] | None:
    """A copy of the page that lacks the elements with only `removed` lines, and its labels."""
    page, rows = outline.page, _outermost(outline, removed)
    left = indices(~outline.inside(rows))
    content = left[labels.shares[left] > 0.5]
    if not (len(rows) or additions) or not len(content):
        return None
    roots = deepcopy(page._roots)
    elements = [element for root in roots for element in root.iter()]
    copies = dict(
        zip((each for root in page._roots for each in root.iter()), elements, strict=True)
    )

    def element(row: int) -> Any:
        return copies.get(page._elements[row])

    for row in rows:
        if element(row) is not None and element(row).getparent() is not None:
            element(row).clear(keep_tail=True)
            element(row).tag = "div"
    holder = element(page.enclosing(outline.starts[content[0]], outline.ends[content[-1]]))
    blocks = [element(row) for row in outline.blocks[content] if page.nodes.tags[row] == "p"]
    for add in additions:
        add(holder, blocks)
    varied = read_outline(Page(roots, url=page.url))
    own = indices(~marked_lines(varied))
    before = Corrected.of("", [outline.texts[line] for line in left], "")
    sources = np.array(before.find([varied.texts[line] for line in own]), int)
    result = Labels(np.zeros(varied.size), np.ones(varied.size, bool))
    result.shares[own] = labels.shares[left[sources]] * (sources >= 0)
    result.known[own] = labels.known[left[sources]] & (sources >= 0)
    return varied, result


def add_prose(random: np.random.Generator, article: Any, paragraphs: list[Any]) -> None:
    """Furniture that reads like an article: a second one, or prompts amid the paragraphs."""
    if random.random() < _NEXT_STORY_SHARE:
        _add_next_story(article)
        return
    for at in random.permutation(len(paragraphs))[: random.integers(1, 3)]:
        words = "".join(paragraphs[random.integers(len(paragraphs))].itertext())[:70].split()
        markup = prompt(" ".join(words[::-1]), Random(random.random()))
        for added in html.fragments_fromstring(markup)[::-1]:
            paragraphs[at].addnext(added)


def scramble_names(article: Any, _: list[Any]) -> None:
    """Many sites have generated classes, so that only structure and wording tell their parts."""
    for each in article.getroottree().iter("*") if article is not None else ():
        for name in {"class", "id"} & set(each.keys()):
            each.set(name, encode(each.get(name), "rot13"))


def feed(outline: Outline, labels: Labels) -> list[str]:
    """The markup of a listing's entries, if they have summaries and an element of their own."""
    sizes = np.array([len(text) for text in outline.texts]) * labels.shares
    sums = prefix_sums(sizes)
    row = indices(sums[outline.stops] - sums[outline.firsts] > 0.7 * sums[-1])[-1]
    element = outline.page._elements[row]
    if not row or element.tag in _OUTERMOST or outline.spans[row] > _LONGEST_FEED:
        return []
    has_summaries = (sizes[outline.firsts[row] : outline.stops[row]] > _SUMMARY).sum() > 3
    return [html.tostring(element, encoding="unicode", with_tail=False)] * int(has_summaries)


def add_feed(markup: str, random: np.random.Generator, article: Any, _: list[Any]) -> None:
    """Many sites follow an article with more teasers than it has words."""
    if article is None or article.tag in _OUTERMOST:
        return
    added = html.fragment_fromstring(markup, create_parent="div")
    for each in list(added.iter("h1", "main")):
        each.tag = "div"
    added.set(MARK, "")
    places = [x for x in (article, *article.iterancestors()) if x.tag not in _OUTERMOST]
    places[random.integers(min(len(places), 3))].addnext(added)


def _add_next_story(article: Any) -> None:
    """Some sites load a second article below the first. Ours has the first one's words reversed."""
    if article is None or article.tag in _OUTERMOST or article.find(".//h1") is None:
        return
    story = deepcopy(article)
    for each in story.iter("*"):
        words = _WORD.findall(each.text or "")
        each.text = "".join(words[:0:-2] if each.tag == "h1" else words[::-1]) or None
    story.tail = None
    story.set(MARK, "")
    article.addnext(story)


def _outermost(outline: Outline, marked: Array) -> Array:
    """The largest blocks that hold marked lines and no others."""
    counts = prefix_sums(marked)
    whole = (counts[outline.stops] - counts[outline.firsts] == outline.spans) & (
        outline.fills > 0.99
    )
    whole[0] = False
    return indices(whole & ~whole[outline.parents])
