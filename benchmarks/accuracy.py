"""Cross-validate smallprint by host, beside other extractors.

    python -m benchmarks.accuracy CORPUS [--parser NAME] [--alone] [--models DIR]
                                  [--defuddle DIR] [--every N] [--only CHECK...]

Each page goes through the whole `auto` pipeline, with a content model and small-print weights
that were trained without its site. The other extractors are not trained, and see every page.
The checks of `benchmarks.reading` follow, if their scorers lie beside the corpus.
"""

from __future__ import annotations

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import attrs
from tqdm import tqdm

import smallprint
from benchmarks import corpus, metadata, reading, small_print
from benchmarks.defuddle import defuddle
from benchmarks.notices import train as notices


class Output(NamedTuple):
    text: str
    notices: str = ""
    fields: dict[str, str | None] | None = None
    unsure: bool = False


Extractor = Callable[[corpus.Sample], Output]


def train_folds(folder: Path, models: Path) -> None:
    """Write both models for each fold, unless they are there already."""
    if missing := _missing(models, "npz"):
        from benchmarks.content.train import Trainer

        trainer = Trainer(corpus.everything(folder))
        for fold in tqdm(missing, "training", disable=None):
            trainer.train(without=fold).save(models / f"{fold}.npz")
    if missing := _missing(models, "small-print.npz"):
        passages = list(notices.corpus_examples(folder))
        for fold in missing:
            seen = [passage for passage in passages if passage.fold != fold]
            notices.fit([*seen, *notices.written_examples()]).save(
                models / f"{fold}.small-print.npz"
            )


def _missing(models: Path, suffix: str) -> list[int]:
    return [fold for fold in range(corpus.FOLDS) if not (models / f"{fold}.{suffix}").exists()]


def fold_pipelines(models: Path, parser: str) -> list[smallprint.Pipeline]:
    base = smallprint.Config.load("auto").override(parser=parser)
    pipelines = []
    for fold in range(corpus.FOLDS):
        options = {
            "learned": {"model": str(models / f"{fold}.npz")},
            "small-print": {"model": str(models / f"{fold}.small-print.npz")},
        }
        pipelines.append(smallprint.Pipeline(attrs.evolve(base, options=options)))
    return pipelines


def cross_validated(models: Path, parser: str) -> Extractor:
    pipelines = fold_pipelines(models, parser)

    def extract(sample: corpus.Sample) -> Output:
        snapshot = smallprint.Snapshot.from_bytes(sample.marked, sample.url)
        result = pipelines[corpus.fold(sample.url)].run(snapshot)
        return Output(
            result.text,
            "\n".join(notice.text for notice in result.notices),
            {field: getattr(result.metadata, field) for field in metadata.FIELDS},
            any(item.code == "uncertain-scope" for item in result.review),
        )

    return extract


def with_trafilatura(sample: corpus.Sample) -> Output:
    import trafilatura

    text = trafilatura.extract(sample.html, url=sample.url)
    return Output(text or "", fields=metadata.trafilatura_fields(sample))


def with_resiliparse(sample: corpus.Sample) -> Output:
    from resiliparse.extract.html2text import extract_plain_text

    return Output(extract_plain_text(sample.html, main_content=True, alt_texts=False))


def with_readability(sample: corpus.Sample) -> Output:
    from lxml import html
    from readability.readability import Document, Unparseable

    try:
        summary = Document(sample.html).summary()
    except Unparseable:
        return Output("")
    return Output(" ".join(html.fromstring(summary).itertext()))


def measure(extract: Extractor, samples: Sequence[corpus.Sample], folder: Path) -> dict[str, float]:
    labels = corpus.small_print(folder)
    scores: dict[str, list[float]] = defaultdict(list)
    tallies: dict[str, small_print.Tally] = defaultdict(small_print.Tally)
    found = wrong = 0
    for sample in tqdm(samples, disable=None, leave=False):
        output = extract(sample)
        if sample.corpus == corpus.SNIPPETS:
            text = " ".join(output.text.split())
            found += sum(passage in text for passage in sample.wanted)
            wrong += sum(passage not in text for passage in sample.wanted)
            wrong += sum(passage in text for passage in sample.unwanted)
            continue
        f1 = corpus.content_score(output.text, sample).f1
        scores[f"{sample.corpus} F1"].append(f1)
        scores[f"{sample.corpus} F1, {sample.kind}"].append(f1)
        if output.unsure:
            scores["F1 where unsure"].append(f1)
        scores["pages where unsure"].append(output.unsure)
        if output.fields is not None:
            for field, right in metadata.score(sample, **output.fields).items():
                scores[f"{field} right"].append(right)
        if (lines := labels.get((sample.corpus, sample.id))) is not None:
            tally = small_print.score(sample, lines, output.text, output.notices)
            tallies[""] += tally
            if corpus.fold(sample.url) in small_print.UNREAD_FOLDS:
                tallies[", unread folds"] += tally
    if "F1 where unsure" not in scores:
        scores.pop("pages where unsure", None)
    figures = {name: mean(values) for name, values in sorted(scores.items(), reverse=True)}
    if found:
        figures["snippets F1"] = 2 * found / (2 * found + wrong)
    for suffix, tally in tallies.items():
        figures[f"small print kept{suffix}"] = tally.recall
        if tally.notice_words:
            figures[f"precision of notices{suffix}"] = tally.precision
    return figures


def table(columns: dict[str, dict[str, float]]) -> Iterator[str]:
    yield f"| | {' | '.join(columns)} |"
    yield "|---" * (len(columns) + 1) + "|"
    for name in columns["smallprint"]:
        cells = (f"{column[name]:.3f}" if name in column else "" for column in columns.values())
        yield f"| {name} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description="Cross-validate smallprint by host.")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--parser", default="lxml")
    parser.add_argument("--alone", action="store_true", help="leave out the other extractors")
    parser.add_argument("--models", type=Path, help="keep the folds' models here, and reuse them")
    parser.add_argument("--defuddle", type=Path, help="where npm installed defuddle and linkedom")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="use every Nth page")
    parser.add_argument("--only", nargs="+", choices=reading.CHECKS, help="run just these checks")
    arguments = parser.parse_args()
    samples = [*corpus.pages(arguments.corpus), *corpus.snippet_pages(arguments.corpus)]
    samples = samples[:: arguments.every]
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        models = arguments.models or Path(scratch)
        models.mkdir(parents=True, exist_ok=True)
        train_folds(arguments.corpus, models)
        if reading.has_scorers(arguments.corpus):
            pipelines, checks = fold_pipelines(models, arguments.parser), arguments.only
            for check, parts in reading.figures(
                arguments.corpus, pipelines, checks or reading.CHECKS
            ):
                print(*(f"{check}, {part}: {found}" for part, found in parts.items()), sep="\n")
        if arguments.only:
            return
        extractors = {"smallprint": cross_validated(models, arguments.parser)}
        if not arguments.alone:
            extractors["trafilatura"] = with_trafilatura
            extractors["resiliparse"] = with_resiliparse
            extractors["readability-lxml"] = with_readability
        if arguments.defuddle:
            text_of = stack.enter_context(defuddle(arguments.defuddle))
            extractors["Defuddle"] = lambda sample: Output(text_of(sample.html, sample.url))
        columns = {name: measure(x, samples, arguments.corpus) for name, x in extractors.items()}
    print("\n".join(table(columns)))


if __name__ == "__main__":
    main()
