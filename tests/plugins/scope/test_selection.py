"""Whatever the model's chances are, the chosen lines must not mislead."""

import numpy as np

from smallprint import Pipeline
from smallprint_scope.learned._inputs import read_inputs
from smallprint_scope.learned._outline import Outline
from smallprint_scope.learned._selection import Prediction, Selection

MENU = "<nav>" + "".join(f"<p><a href='/{n}'>Department {n}</a>" for n in range(40)) + "</nav>"


def chosen(body, chances):
    """`chances` are by how a line begins. Any other line has next to none."""
    outline = Outline(Pipeline().parse(MENU + body))
    scores = [
        next((chance for start, chance in chances.items() if text.startswith(start)), 0.001)
        for text in outline.texts
    ]
    kept = Selection(outline, read_inputs(outline), Prediction(np.array(scores), 0.0)).complete()
    return [text for text, is_kept in zip(outline.texts, kept, strict=True) if is_kept]


def test_other_products_keep_the_heading_that_says_so():
    cards = "".join(f"<div class=card><h3>Rake {n}</h3><p>£1{n}</p></div>" for n in range(3))
    body = f"<h1>Spade</h1><p>Forged.</p><div><h2>Others also viewed</h2><p>Help</p>{cards}</div>"
    lines = chosen(body, {"Spade": 0.9, "Forged": 0.9, "Rake": 0.8, "£": 0.8})
    assert lines[:4] == ["Spade", "Forged.", "Others also viewed", "Rake 0"]


def test_a_field_that_most_cards_keep_is_kept_in_all():
    cards = "".join(
        f"<div class=card><h3>Rake {n}</h3><p>Ash handle</p><div>Ships in {n} days</div></div>"
        for n in range(2, 6)
    )
    chances = {"Rake": 0.9, "Ash": 0.9, "Ships in 5": 0.1, "Ships": 0.8}
    assert chosen(f"<div>{cards}</div>", chances)[-1] == "Ships in 5 days"


def thread(chances):
    posts = "".join(
        f"<div class=comment><p><a class=author href='/u/{n}'>gardener{n}</a>"
        f" <time>2026-03-0{n + 1}</time></p><div><p>Reply {n} is about the beans.</p></div></div>"
        for n in range(6)
    )
    lines = chosen(f"<h1>Beans</h1><div>{posts}</div>", {"Beans": 0.9, **chances, "Reply": 0.1})
    return sum(line.startswith("Reply") for line in lines)


def test_a_thread_that_is_partly_kept_is_kept_whole():
    assert thread({"Reply 0": 0.8, "Reply 1": 0.8, "Reply 2": 0.8}) == 6


def test_one_kept_comment_does_not_bring_the_others():
    assert thread({"Reply 0": 0.8}) == 1
