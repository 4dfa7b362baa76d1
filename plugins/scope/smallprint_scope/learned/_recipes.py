"""A recipe's times and yield, which look like a byline to the model."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from smallprint import lazy_pattern

_INGREDIENTS = frozenset(
    """ingredients ingrédients ingredientes ingredienti ingrediënten zutaten składniki ингредиенты
    材料 用料 食材 原料 食材明细 재료""".split()
)
_FACT = lazy_pattern(
    r"(?:(?:prep(?:aration)?|cook(?:ing)?|bak(?:e|ing)|rest(?:ing)?|chill(?:ing)?|rise|active"
    r"|additional|total)(?: time)?|ready in|yields?|serv(?:es|ings)|makes|portions?|portionen"
    r"|(?:arbeits|zubereitungs|vorbereitungs|koch|back|ruhe|gesamt)zeit"
    r"|(?:temps de |tiempo de |tempo di )?(?:préparation|cuisson|preparación|cocción|preparazione"
    r"|cottura)|porciones|raciones|porzioni|(?:准备|烹饪|制作|调理|調理)?(?:时间|時間)|耗时|[份分]量)"
    r"(?![a-z])\W{0,3}",
    re.IGNORECASE,
)
_LONGEST_FACT = 60  # characters
_REACH = 80  # lines


def recipe_lines(texts: Sequence[str], headings: Iterable[int]) -> list[int]:
    """The first of each such label near the ingredients, with its value. `headings` are kept."""
    for heading in headings:
        if texts[heading][:30].lower().partition(" ")[0].rstrip(":：") in _INGREDIENTS:
            break
    else:
        return []
    found: dict[str, tuple[int, ...]] = {}
    # Other recipes' cards come later, and a menu's "Servings" has no figure.
    for line in range(max(heading - _REACH, 0), min(heading + _REACH // 4, len(texts) - 1)):
        text, value = texts[line], texts[line + 1]
        if len(text) > _LONGEST_FACT or not (label := _FACT.match(text)):
            continue
        rest = text[label.end() :]
        if rest[:1].isdigit():
            found.setdefault(label[0], (line,))
        elif not rest and len(value) <= _LONGEST_FACT and any(map(str.isdigit, value[:12])):
            found.setdefault(label[0], (line, line + 1))
    return [line for lines in found.values() for line in lines]
