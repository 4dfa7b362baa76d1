"""Chooses among the notes that share a mark, and reads on from a note that is only a heading."""

from __future__ import annotations

from functools import cached_property
from itertools import islice

from smallprint import Mark, Node, Page, PageText, Span, TextRange, lazy_pattern
from smallprint.text import MARK_SIGNS, RAISED_DIGITS, is_citation, words

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "summary", "dt"})

_TERMS = lazy_pattern(
    r"(?i)(?!see |click |for |read )(?:\w+ ){0,2}"
    r"(?:details|terms|conditions|information|disclaimers?|disclosures?|(?:foot)?notes|legal"
    r"|(?:fine|small) print)(?: (?:and|&) \w+)?:?"
    r"|\w{0,4}(?:详情|詳情|规则|規則|细则|条款|條款|说明|须知|注释|备注)[:：]?"
)
_LEADS_TO_TERMS = lazy_pattern(r"(?i)details|terms|conditions|legal|disclaim|disclos|notes")
_REQUIRED = lazy_pattern(
    r"(?i)required (?:field|info)|(?:fields?|indicates|denotes) .{0,30}(?:required|mandatory)"
    r"|^(?:required|mandatory)\W*$|mandatory field|pflichtfeld|obligatoi?r|obbligator"
    r"|obrigatóri|verplicht|wymagane|обязательн|必填|必須|필수"
)
_COMMON_STEMS = frozenset("from have that them ther they this were when will with your".split())
_NEAR = 3  # lines from a mark to a note that is surely its own
_MOST_LINES_OF_TERMS = 8
_MOST_TITLED = 60  # notes under one heading
_LONGEST_TITLE = 80  # characters, also of a form's key to its stars
_ENOUGH_OF_TITLE = 0.6  # the share of its words that a claim must have
_LONGEST_TOOLTIP = 400  # characters, also of what leads up to a dialog's note
_CONTROL_DEPTH = 3  # elements from a mark up to its button
_MOST_ANCESTORS = 12
_SHORTEST_NOTE = 4  # characters


class Notes:
    def __init__(self, page: Page, text: PageText) -> None:
        self._page, self._text = page, text
        self._cites: dict[TextRange, bool] = {}
        self._explained: dict[tuple[str, str], TextRange] = {}

    def choose(self, mark: Mark, claim: TextRange) -> TextRange | None:
        """The nearest note, unless the claim's words point to another with the same mark."""
        text = self._text
        if found := self._tooltip(mark) or self._by_title(mark.label, claim):
            return found
        if not mark.notes:
            return None
        note, key = mark.notes[0], (mark.label, self._marked_word(mark))
        index = text.line_at(note.start)
        if self._is_heading(note):
            return self._under_heading(index)
        is_content = text.is_content(note)
        if is_content and not mark.is_sure:
            return None  # It is one of the article's own steps or rankings.
        if not mark.is_footnote and self._is_in_another_post(note, mark):
            return None
        if is_content and abs(index - text.line_at(mark.range.start)) <= _NEAR:
            self._explained[key] = note
        elif key[1] and key in self._explained and not mark.is_footnote:
            note = self._explained[key]
        elif not mark.is_footnote and self._is_taken(note, mark, claim):
            return None
        elif len(mark.notes) > 1:
            said = self._stems(claim)
            note = max(mark.notes, key=lambda other: len(said & self._stems(other)))
        is_own = mark.is_footnote or not self._is_dialogs_own(note, mark)
        return note if is_own and note.end - note.start >= _SHORTEST_NOTE else None

    def _is_taken(self, note: TextRange, mark: Mark, claim: TextRange) -> bool:
        """Whether the note has its own mark just before it, in a box that this one is outside."""
        page, text, last = self._page, self._text, self._last_marks.get(note, mark.range.start)
        index = text.line_at(last)
        if not 0 <= text.line_at(note.start) - index <= _NEAR:
            return False
        box = page.enclosing(text.atom_at(last), text.atom_at(note.start) + 1)
        if page.nodes.starts[box] <= text.atom_at(mark.range.start) < page.nodes.ends[box]:
            return False
        if note.start < mark.range.start:
            return True
        size = len(page.lines_in(page.nodes.starts[box], page.nodes.ends[box]))
        if size > _NEAR and not text.is_content(note):
            return False  # A footer's notes serve the whole page, besides its own marks.
        own = TextRange(max(text.range_of(page.lines[index]).start, last - _LONGEST_TITLE), last)
        return self._stems(claim).isdisjoint(self._stems(own) | self._stems(note))

    def _is_in_another_post(self, note: TextRange, mark: Mark) -> bool:
        """Each writer in a thread has marks and notes of their own."""
        posts, atom = self._posts, self._text.atom_at
        return posts[atom(note.start)] not in (0, posts[atom(mark.range.start)])

    @cached_property
    def _posts(self) -> list[int]:
        """For each atom, the number of the innermost post around it that has a note, or 0."""
        page = self._page
        atoms = {self._text.atom_at(mark.notes[0].start) for mark in page.marks if mark.notes}
        units = page.markup.units_in(Span(atom, atom + 1) for atom in atoms)
        posts = [unit.target for unit in units if unit.kind == "post"]
        numbers = [0] * len(page.atoms.prose)
        for number, post in enumerate(sorted(posts, key=lambda one: (one.start, -one.end)), 1):
            numbers[post.start : post.end] = [number] * (post.end - post.start)
        return numbers

    @cached_property
    def _last_marks(self) -> dict[TextRange, int]:
        places = ((mark.notes[0], mark.range.start) for mark in self._page.marks if mark.notes)
        return {note: start for note, start in places if start < note.start}

    def _tooltip(self, mark: Mark) -> TextRange | None:
        """A mark on a control has its note in what the control describes itself by or opens."""
        page, text = self._page, self._text
        for node in self._around(mark.range.start)[:_CONTROL_DEPTH] if mark.label == "*" else ():
            name = node.get("aria-describedby")
            row = self._ids.get(name) if name else None
            if row is None and node.get("aria-haspopup") and node.parent:
                row = page.nodes.stops[node.index]
                row = row if row < page.nodes.stops[node.parent.index] else None
            words = text.strip(text.range_of(page.node(row))) if row else None
            if (
                words
                and words.start >= mark.range.end
                and words.end - words.start <= _LONGEST_TOOLTIP
            ):
                return words
        return None

    @cached_property
    def _ids(self) -> dict[str | None, int]:
        return {self._page.attribute(row, "id"): row for row in self._page.rows_with("id")}

    def _is_dialogs_own(self, note: TextRange, mark: Mark) -> bool:
        """A note far down in a dialog is one of its clauses, and answers no mark outside it."""
        page, text = self._page, self._text
        for node in self._around(note.start):
            if node.tag == "dialog" or node.get("aria-modal") or node.get("role") == "dialog":
                is_outside = not node.start <= text.atom_at(mark.range.start) < node.end
                stop = min(text.atom_at(note.start), node.start + _LONGEST_TOOLTIP)
                before = page.text(node.start, stop)
                is_list_of_notes = before[:1] in MARK_SIGNS
                return is_outside and len(before) > _LONGEST_TOOLTIP and not is_list_of_notes
        return False

    def _around(self, position: int) -> list[Node]:
        owner = self._page.node(self._page.atoms.owners[self._text.atom_at(position)])
        return [owner, *islice(owner.ancestors(), _MOST_ANCESTORS)]

    def only_cites(self, note: TextRange) -> bool:
        """Whether a note qualifies nothing: it names a source, or is a form's key to its stars."""
        if note not in self._cites:
            said = " ".join(self._text.string[note.start : note.end].split())
            is_key = len(said) <= _LONGEST_TITLE and _REQUIRED.search(said) is not None
            is_link = self._is_link(note) and not _LEADS_TO_TERMS.search(said)
            self._cites[note] = is_link or is_citation(said) or is_key
        return self._cites[note]

    def _is_link(self, note: TextRange) -> bool:
        owner = self._page.node(self._page.atoms.owners[self._text.atom_at(note.start)])
        return owner.tag == "a" and self._text.range_of(owner).end >= note.end - 1

    def _marked_word(self, mark: Mark) -> str:
        """The word before a mark. One after a figure, as in `$5 a month*`, names nothing."""
        before = words(self._text.string[max(mark.range.start - 20, 0) : mark.range.start])
        is_name = before and not any(word[0].isdigit() for word in before)
        return "".join(before[-1 if before[-1].isascii() else -3 :]) if is_name else ""

    def _stems(self, where: TextRange) -> set[str]:
        """Those of its opening words. Short or common words say nothing of its subject."""
        opening = self._text.string[where.start : where.end][:_LONGEST_TITLE]
        stems = _tokens(opening) - _COMMON_STEMS
        return {stem for stem in stems if len(stem) > 3 or not stem.islower()}

    def _is_heading(self, note: TextRange) -> bool:
        """Whether a note only announces terms, as "Offer details" does."""
        is_short = note.end - note.start <= _LONGEST_TITLE
        if not is_short or self._text.line_at(note.start) != self._text.line_at(note.end - 1):
            return False
        title = self._text.string[note.start : note.end]
        return title.endswith((":", "：")) or _TERMS.fullmatch(title) is not None

    def _by_title(self, label: str, claim: TextRange) -> TextRange | None:
        if not (titled := self._titled.get(label)):
            return None
        said = _tokens(self._text.string[claim.start : claim.end])
        scores = ((len(title & said) / len(title), len(title), at) for title, at in titled)
        share, _, note = max(scores, key=lambda score: score[:2])
        return note if share >= _ENOUGH_OF_TITLE else None

    @cached_property
    def _titled(self) -> dict[str, list[tuple[set[str], TextRange]]]:
        """Some pages gather all their notes under one `* Disclaimers`, each with a title."""
        found: dict[str, list[tuple[set[str], TextRange]]] = {}
        signs = {(m.label, m.notes[0]) for m in self._page.marks if m.notes and not m.is_footnote}
        for label, heading in sorted(sign for sign in signs if self._is_heading(sign[1])):
            first, titled = self._text.line_at(heading.start) + 1, found.setdefault(label, [])
            for line in self._page.lines[first : first + _MOST_TITLED - len(titled)]:
                title, colon, _ = line.text[:_LONGEST_TITLE].replace("：", ":").partition(":")
                if not colon:
                    break
                if tokens := _tokens(title):
                    titled.append((tokens, self._text.range_of(line)))
        return found

    def _under_heading(self, index: int) -> TextRange | None:
        """The terms are the heading's next line and the sentences that stand beside that."""
        nodes, lines, last = self._page.nodes, self._page.lines, index
        for line in lines[index + 1 : index + 1 + _MOST_LINES_OF_TERMS]:
            is_beside = nodes.parents[line.block] == nodes.parents[lines[index + 1].block]
            is_more = is_beside and line.text.endswith((".", "。", ";", "；"))
            is_note = line.text.startswith(tuple(MARK_SIGNS + RAISED_DIGITS))
            if nodes.tags[line.block] in HEADINGS or is_note or (last > index and not is_more):
                break
            last += 1
        return self._text.strip(self._text.between(lines[index].end, lines[last].end))


def _tokens(text: str) -> set[str]:
    """Cut short, so that a plural matches."""
    return {token[:4] for token in words(text)}
