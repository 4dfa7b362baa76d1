"""Print a page's lines with their labels, or store corrections to them.

    python -m benchmarks.content.sheet CORPUS shops/FILE
    python -m benchmarks.content.sheet CORPUS shops/FILE "product +66,150-152 -109 ?224-236"

A page that has no stored labels starts from today's output. A line of the sheet gives its number,
its sign, its heading tag, `L` for a link, `B` for a button and `H` for hidden text, the class of a
container that opens there with its last line, and the text.
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import smallprint
from benchmarks import corpus
from benchmarks.content import corrections
from benchmarks.content.corrections import CONTENT, FURNITURE, UNKNOWN, Corrected
from smallprint.accounting import Fate
from smallprint_scope.learned._arrays import indices, prefix_sums
from smallprint_scope.learned._inputs import KINDS, read_inputs
from smallprint_scope.learned._outline import Outline

_EXCERPT = 70  # characters
_SMALLEST_CONTAINER = 5  # lines
_SHORTEST_MENU = 6  # lines


class Sheet:
    def __init__(self, sample: corpus.Sample, stored: Corrected | None) -> None:
        fates = smallprint.extract(sample.marked, sample.url).evidence._fates
        self.outline = outline = Outline(fates.page)
        if stored:
            self.signs = list(stored.signs_of(outline.texts))
            return
        sizes = np.array([len(text.strip()) for text in fates.page.atoms.prose])
        kept = prefix_sums(sizes * (np.array(list(fates.of)) == Fate.CONTENT))
        shown = kept[outline.ends] > kept[outline.starts]
        self.signs = [CONTENT if is_shown else FURNITURE for is_shown in shown]

    def lines(self) -> Iterator[str]:
        """Runs of links that are left out, which are mostly menus, are folded into one line."""
        outline, inputs = self.outline, read_inputs(self.outline)
        fact, openings = inputs.fact, self._openings()
        in_menu = fact("landmarks.nav") + fact("landmarks.footer") + fact("landmarks.select")
        foldable = (in_menu > 0.1) | ((fact("linked") > 0.5) & (inputs.words < 6))
        foldable &= (np.array(self.signs) == FURNITURE) & (inputs.ranks != 1)
        line = 0
        while line < outline.size:
            stop = line + int(np.append(foldable[line:], False).argmin())
            if stop - line >= _SHORTEST_MENU:
                label, text = f"{line}-{stop - 1}- (links)", " | ".join(outline.texts[line:stop])
            else:
                stop, text, rank = line + 1, outline.texts[line], inputs.ranks[line]
                flags = {"L": "linked", "B": "styles.label", "H": "hidden"}
                label = f"{line}{self.signs[line]}{f'h{rank}' if rank else ''}"
                label += "".join(flag for flag, name in flags.items() if fact(name)[line] > 0.5)
            yield f"{label}{openings.get(line, '')} {text[:_EXCERPT]}"
            line = stop

    def _openings(self) -> dict[int, str]:
        outline, classes = self.outline, self.outline.page.nodes.classes
        return {
            outline.firsts[row]: f" <{classes[row][:24]} ..{outline.stops[row] - 1}>"
            for row in indices(outline.spans >= _SMALLEST_CONTAINER)[::-1]
            if classes[row]
        }

    def correct(self, answer: str) -> Corrected:
        """Apply a kind and its signed ranges of lines, from left to right."""
        kind, *changes = answer.split()
        if kind not in KINDS:
            raise ValueError(f"the kind must be one of {', '.join(KINDS)}")
        for change in changes:
            for lines in change[1:].split(","):
                first, _, last = lines.partition("-")
                start, stop = int(first), int(last or first) + 1
                if change[0] not in (CONTENT, FURNITURE, UNKNOWN) or stop > len(self.signs):
                    raise ValueError(f"{change} does not name lines of the sheet with a sign")
                self.signs[start:stop] = change[0] * (stop - start)
        return Corrected.of(kind, self.outline.texts, "".join(self.signs))


def main() -> None:
    parser = argparse.ArgumentParser(description="Print or correct a page's line labels.")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("page", help="the set and the page's id, such as wcxb/0042")
    parser.add_argument("answer", nargs="?", help="the page's kind, then its corrections")
    arguments = parser.parse_args()
    named = (each for each in corpus.everything(arguments.corpus) if each.name == arguments.page)
    if (sample := next(named, None)) is None:
        parser.error(f"the corpus has no page {arguments.page}")
    stored = corrections.load()
    sheet = Sheet(sample, stored.get(sample.name))
    if arguments.answer is None:
        print("\n".join(sheet.lines()))
        return
    try:
        corrections.save(stored | {sample.name: sheet.correct(arguments.answer)})
    except ValueError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
