"""Fits the models of `check`: `python -m benchmarks.check.train CORPUS [SUMMARIES.jsonl...]`.

It learns from the corpus's `claims.jsonl`, without the third that is held back, and from any files
in the form of `summaries.jsonl`. The corpus's own `summaries.jsonl` is left for measuring.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize  # type: ignore[import-untyped]

from benchmarks.check.examples import Example, Examples, FigureExample, LimitExample
from benchmarks.check.labels import is_held_back, labelled_pages
from benchmarks.check.written import written_pages
from smallprint.checking._weights import FILE, WEIGHTS, Row

# How strongly each model's weights are drawn to zero.
PENALTIES = {"fit": 2.0, "given": 2.0, "new": 2.0, "limit": 1.5}


class Choice(NamedTuple):
    """Rows of signals, of which the right ones should get all the odds."""

    rows: Sequence[Row]
    right: Sequence[bool]
    weight: float


def train(examples: Sequence[Example]) -> None:
    """Sets `WEIGHTS`. The models that judge a figure read the scores of the first."""
    choices: dict[str, list[Choice]] = {model: [] for model in PENALTIES}
    figures = [example for example in examples if isinstance(example, FigureExample)]
    for example in figures:
        fits = example.comparison.fits
        if any(right := [example.true.agrees_with(fit.figure) for fit in fits]):
            weight = example.weight / 2 if example.is_wrong else 1
            choices["fit"].append(Choice([fit.row for fit in fits], right, weight))
    _fit("fit", choices["fit"])
    for comparison in {c for example in figures for c in example.beside}:
        comparison.weigh()
    for example in figures:
        if evidence := example.comparison.evidence(example.beside, example.said):
            model, row = evidence
            choices[model].append(_or_nothing([row], [example.is_wrong], example.weight))
    for other in examples:
        if isinstance(other, LimitExample):
            choices["limit"].append(_or_nothing(other.rows, other.dropped, 1))
    for model in list(PENALTIES)[1:]:
        _fit(model, choices[model])


def _or_nothing(rows: list[Row], faults: list[bool], weight: float) -> Choice:
    """A row of zeros stands for there being no fault, so that a score gives the odds of one."""
    return Choice([*rows, [0] * len(rows[0])], [*faults, not any(faults)], weight)


def _fit(model: str, choices: Sequence[Choice]) -> None:
    """Conditional logistic regression."""
    if not choices:
        return
    rows = np.array([row for choice in choices for row in choice.rows], float)
    owners = np.repeat(np.arange(len(choices)), [len(choice.rows) for choice in choices])
    right = np.concatenate([choice.right for choice in choices])
    counts, penalty = np.array([choice.weight for choice in choices]), PENALTIES[model]

    def loss_and_slope(weights: Any) -> tuple[float, Any]:
        odds = np.exp(rows @ weights)
        total, wanted = np.bincount(owners, odds), np.bincount(owners, odds * right)
        error = odds * (1 / total[owners] - right / wanted[owners]) * counts[owners]
        loss = counts @ np.log(total / wanted) + penalty * weights @ weights / 2
        return loss, error @ rows + penalty * weights

    best = minimize(loss_and_slope, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B", tol=1e-6)
    WEIGHTS[model] = best.x.round(3).tolist()


def save(file: Path = FILE) -> None:
    lines = (f'  "{model}": {json.dumps(WEIGHTS[model])}' for model in PENALTIES)
    file.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("summaries", type=Path, nargs="*")
    parser.add_argument("--out", type=Path, default=FILE)
    arguments = parser.parse_args()
    files = [arguments.corpus / "claims.jsonl", *arguments.summaries]
    examples: list[Example] = []
    for name, result, rows in chain(labelled_pages(arguments.corpus, files), written_pages()):
        if name.startswith("written/") or not is_held_back(name):
            page = Examples(name, result)
            examples += (example for row in rows for example in page.of(row))
    train(examples)
    save(arguments.out)
    print(f"wrote {arguments.out}, from {len(examples):,} examples")


if __name__ == "__main__":
    main()
