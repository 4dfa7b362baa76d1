"""Train the small-print policy's word weights.

    python -m benchmarks.notices.train CORPUS [--out FILE]

The unread folds are left out, so the weights that ship can be measured on them.
"""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks import corpus
from benchmarks.small_print import UNREAD_FOLDS
from smallprint import Limits, Scope
from smallprint.parsers._lxml import LxmlParser
from smallprint_exclusion.small_print._passages import Passages
from smallprint_exclusion.small_print._phrases import CERTAIN, LIKELY, NOISE, wording
from smallprint_exclusion.small_print._vocabulary import BUILT_IN, UNIT, Vocabulary, damping
from smallprint_exclusion.small_print._words import is_dense, keys, length, split_words

SEED = 0
_SAMPLES = Path(__file__).with_name("samples.txt")
_WEIGHTS = {"labelled": 5.0, "written": 2.0, "phrase": 2.0, "furniture": 1.0, "content": 0.15}
_POSITIVE = frozenset({"labelled", "written", "phrase"})
# A word seen on fewer sites is a name, or would give away one page's text.
_FEWEST_SITES = 3
_LIGHTEST = 0.1


class Example(NamedTuple):
    site: str
    keys: frozenset[str]
    origin: str


def corpus_examples(folder: Path) -> Iterator[Example]:
    """Each distinct sentence-sized passage of the read folds whose class can be told."""
    labels, seen = corpus.small_print(folder), set()
    for sample in corpus.pages(folder):
        if corpus.fold(sample.url) in UNREAD_FOLDS:
            continue
        lines = labels.get((sample.corpus, sample.id))
        required = corpus.squeeze("".join(x["text"] for x in lines or () if x["kind"] != "neutral"))
        neutral = corpus.squeeze("".join(x["text"] for x in lines or () if x["kind"] == "neutral"))
        content = corpus.squeeze(sample.content)
        page = LxmlParser().parse(sample.html, sample.url, Limits())
        for passage in Passages(page, Scope(page.root, ())).outside:
            [words], dense = split_words([passage.text[:1500]]), is_dense(passage.text)
            if passage.linked or length(words, dense) < 5 or passage.text in seen:
                continue
            seen.add(passage.text)
            present = keys(words, dense)
            matches = wording(LIKELY, dense).find(words, present)
            cues = [match.weight for match in matches if match.kind != NOISE]
            if corpus.kept(passage.text, required):
                origin = "labelled"
            elif CERTAIN in cues and len(cues) == len(matches):
                origin = "phrase"
            elif corpus.kept(passage.text, content):
                # Small print in the content has no label, so a cue leaves the class open.
                origin = "" if cues else "content"
            else:
                known = lines is not None and not (cues and corpus.kept(passage.text, neutral))
                origin = "furniture" if known else ""
            if origin:
                yield Example(corpus.site(sample.url), present, origin)


def written_examples() -> Iterator[Example]:
    for number, line in enumerate(_SAMPLES.read_text("utf-8").splitlines()):
        if line and not line.startswith("#"):
            yield Example(
                f"sample {number}", keys(next(split_words([line])), is_dense(line)), "written"
            )


def fit(examples: Sequence[Example]) -> Vocabulary:
    sites = Counter(key for _, key in {(e.site, key) for e in examples for key in e.keys})
    table = DictVectorizer()
    rows = table.fit_transform(
        {key: 1 / damping(len(e.keys)) for key in sorted(e.keys) if sites[key] >= _FEWEST_SITES}
        for e in examples
    )
    model = LogisticRegression(C=10, max_iter=1000, random_state=SEED)
    classes = [example.origin in _POSITIVE for example in examples]
    model.fit(rows, classes, sample_weight=np.array([_WEIGHTS[e.origin] for e in examples]))
    weights = zip(table.feature_names_, model.coef_[0], strict=True)
    return Vocabulary(
        round(UNIT * model.intercept_[0]),
        {key: round(UNIT * weight) for key, weight in weights if abs(weight) >= _LIGHTEST},
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the small-print policy's word weights.")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--out", type=Path, default=BUILT_IN)
    arguments = parser.parse_args()
    examples = [*corpus_examples(arguments.corpus), *written_examples()]
    vocabulary = fit(examples)
    vocabulary.save(arguments.out)
    print(dict(Counter(example.origin for example in examples)), len(vocabulary.weights), "weights")


if __name__ == "__main__":
    main()
