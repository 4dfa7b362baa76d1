"""Every atom gets one fate and one cause, by a fixed precedence."""

import pytest

from smallprint import Decision, Scope, Span
from smallprint.accounting import Cause, Fate, Fates, Run
from smallprint.testing import parse

# Six atoms in two lines of three.
PAGE = parse("<p><i>a</i><i>b</i><i>c</i></p><p><i>d</i><i>e</i><i>f</i></p>")
IN, OUT = "in-scope", "outside"


def aside(start, end, reason, **fields):
    return Decision("set_aside", start, end, reason, **fields)


def keep(start, end, reason, **fields):
    return Decision("keep", start, end, reason, **fields)


def settle(decisions=(), verdicts=(), ranges=((0, 3),)):
    scope = Scope(PAGE.root, [Span(*extent) for extent in ranges], reason=OUT)
    return Fates.settle(PAGE, scope, "selector", list(decisions), list(verdicts))


def letters(fates):
    """A dash for the ledger, C for the content and N for a notice."""
    return "".join("-CN"[fate] for fate in fates.of)


def reasons(fates):
    return [fates.cause(atom).reason for atom in range(len(fates.of))]


def test_the_scope_alone_parts_content_from_ledger():
    fates = settle(ranges=[(1, 2), (3, 5)])
    assert letters(fates) == "-C-CC-"
    assert reasons(fates) == [OUT, IN, OUT, IN, IN, OUT]
    assert (fates.cause(0), fates.cause(1)) == (Cause(OUT, "selector"), Cause(IN, "selector"))


@pytest.mark.parametrize(
    ("decisions", "fate", "why"),
    [
        ([aside(1, 2, "x")], "C-C---", [IN, "x", IN, OUT, OUT, OUT]),
        ([keep(2, 4, "k")], "CCCN--", [IN, IN, "k", "k", OUT, OUT]),
        ([aside(1, 5, "x"), keep(2, 4, "k")], "C-CN--", [IN, "x", "k", "k", "x", OUT]),
        ([keep(2, 4, "k"), aside(1, 5, "x")], "C-CN--", [IN, "x", "k", "k", "x", OUT]),
        ([aside(1, 3, "x"), aside(2, 4, "y")], "C-----", [IN, "x", "x", "y", OUT, OUT]),
        ([keep(3, 5, "k"), keep(4, 6, "l")], "CCCNNN", [IN, IN, IN, "k", "k", "l"]),
        (
            [keep(3, 5, "k"), keep(4, 6, "l", kind="licence")],
            "CCCNNN",
            [IN, IN, IN, "k", "l", "l"],
        ),
        ([Decision("flag", 0, 6, "f")], "CCC---", [IN, IN, IN, OUT, OUT, OUT]),
    ],
)
def test_a_keep_beats_a_set_aside_and_the_first_of_equals_gives_the_reason(decisions, fate, why):
    fates = settle(decisions)
    assert (letters(fates), reasons(fates)) == (fate, why)


@pytest.mark.parametrize(
    ("verdicts", "fate"),
    [
        ([], "C-CN--"),
        ([aside(2, 4, "r")], "C-----"),
        ([keep(1, 5, "r")], "CCCCC-"),
        ([keep(1, 5, "r", kind="licence")], "CNCNN-"),
        ([aside(4, 5, "r"), keep(1, 6, "r")], "CCCC-C"),
        ([aside(4, 6, "r"), keep(4, 5, "r")], "C-CNC-"),
        ([keep(4, 5, "r"), aside(1, 6, "r")], "C---C-"),
        ([keep(6, 6, "r"), Decision("flag", 0, 6, "r")], "C-CN--"),
    ],
)
def test_a_reviewer_beats_every_component_and_the_narrower_verdict_wins(verdicts, fate):
    assert letters(settle([aside(1, 2, "x"), keep(3, 4, "k")], verdicts)) == fate


def test_a_cause_names_who_decided_about_which_element():
    decision = keep(3, 5, "k", kind="licence", node=7, component="policy")
    fates = settle([decision], [keep(4, 5, "r", node=8, component="reviewer")])
    assert fates.cause(3) == Cause("k", "policy", 7, "licence")
    assert fates.cause(4) == Cause("r", "reviewer", 8, "licence")
    assert settle([decision], [keep(4, 5, "r", kind="correction")]).cause(4).kind == "correction"


def test_the_builder_sets_aside_only_what_it_was_building():
    fates = settle([aside(2, 3, "x"), keep(3, 4, "k")])
    assert fates.omit([(1, 5)], Fate.CONTENT, Cause("built", "core"), None)
    assert (letters(fates), reasons(fates)) == ("C--N--", [IN, "built", "x", "k", OUT, OUT])


@pytest.mark.parametrize("by_reviewer", [False, True])
def test_the_builder_sets_aside_nothing_if_any_of_it_is_kept(by_reviewer):
    keeps = [keep(4, 5, "k")]
    fates = settle(*(([], keeps) if by_reviewer else (keeps, [])), ranges=[(0, 6)])
    built = Cause("built", "core")
    assert fates.omit([(0, 1), (2, 6)], Fate.CONTENT, built, None) is False
    assert letters(fates) == "CCCCCC"
    assert fates.omit([(0, 1), (2, 4), (5, 6)], Fate.CONTENT, built, None) is True
    assert letters(fates) == "-C--C-"


@pytest.mark.parametrize(
    ("markup", "kept", "shown_as", "goes"),
    [
        ("word", (0, 4), None, False),
        ("word", (0, 4), "a word", True),
        ("word", (0, 3), "a word", True),
        ("word", (1, 4), "a word", True),
        ("word", (1, 3), "a word", False),
        ("word", (2, 3), "a word", False),
        ("word of", (0, 4), "a word", False),
        ("条款", (0, 4), "x", False),
        ("α + 2", (0, 4), "", True),
        ("<img>", (0, 4), "", True),
        ("<img>", (1, 3), "", False),
        ("<br>", (1, 3), None, True),
    ],
)
def test_another_form_of_the_same_words_satisfies_a_wider_keep(markup, kept, shown_as, goes):
    page = parse(f"<p>a<i> </i><i>{markup}</i>b</p>")
    fates = Fates.settle(page, Scope(page.root), "selector", [keep(*kept, "k")], [])
    assert fates.omit([(1, 3)], Fate.CONTENT, Cause("built", "core"), shown_as) is goes
    assert letters(fates) == ("C--C" if goes else "CCCC")


def test_a_protected_atom_stays_and_only_the_allowed_reasons_include():
    fates = settle()
    fates.protected, fates.include_only = bytes([0, 1, 0, 1, 0, 0]), frozenset({"header"})
    built = Cause("built", "core")
    assert [fates.omit([r], Fate.CONTENT, built, None) for r in ((0, 2), (2, 4))] == [False, True]
    fates.include(4, 5, Cause("header", "core"))
    fates.include(5, 6, Cause("card", "core"))
    assert letters(fates) == "CC--C-"


def test_only_a_decision_counts_as_removing_an_atom():
    fates = settle([aside(1, 2, "x", component="policy"), keep(4, 5, "k", component="policy")])
    fates.omit([(2, 3)], Fate.CONTENT, Cause("built", "core"), None)
    assert [atom for atom in range(6) if fates.is_removed(atom)] == [1]


def test_the_builder_includes_only_what_the_scope_left_out():
    fates = settle([aside(3, 4, "x")], ranges=[(1, 2)])
    fates.include(1, 5, Cause("header", "core"))
    assert (letters(fates), reasons(fates)) == ("-CC-C-", [OUT, IN, "header", "x", "header", OUT])


def runs(fates, *wanted):
    return [
        (run.start, run.end, "-CN"[run.fate], fates.causes[run.cause].reason, run.line)
        for run in fates.runs(*wanted)
    ]


def test_a_run_ends_with_its_line_its_fate_or_its_cause():
    assert runs(settle(ranges=[(0, 6)])) == [(0, 3, "C", IN, 0), (3, 6, "C", IN, 1)]
    assert runs(settle([keep(2, 4, "k"), aside(5, 6, "x")])) == [
        (0, 2, "C", IN, 0),
        (2, 3, "C", "k", 0),
        (3, 4, "N", "k", 1),
        (4, 5, "-", OUT, 1),
        (5, 6, "-", "x", 1),
    ]
    assert runs(settle([keep(1, 3, "k")]), [Fate.CONTENT]) == [
        (0, 1, "C", IN, 0),
        (1, 3, "C", "k", 0),
    ]
    assert runs(settle([keep(0, 6, "k")], ranges=[(0, 4)])) == [
        (0, 3, "C", "k", 0),
        (3, 4, "C", "k", 1),
        (4, 6, "N", "k", 1),
    ]


def test_runs_are_chosen_by_fate():
    fates = settle([keep(4, 5, "k")])
    content, notice = (0, 3, "C", IN, 0), (4, 5, "N", "k", 1)
    assert runs(fates, [Fate.CONTENT]) == [content]
    assert runs(fates, [Fate.NOTICE]) == [notice]
    assert runs(fates, [Fate.CONTENT, Fate.NOTICE]) == [content, notice]
    assert runs(fates, [Fate.OMITTED, Fate.NOTICE])[1] == notice


@pytest.mark.parametrize(
    ("markup", "start", "end", "text"),
    [
        ("<i>a</i><i>b \n c </i><i>d</i>", 0, 3, "ab c d"),
        ("<i>a</i><i>b \n c </i><i>d</i>", 0, 2, "ab c"),
        ("<i>a</i><i>b \n c </i><i>d</i>", 1, 2, "b c"),
        ("a<img alt=b>", 0, 2, "a"),
        ("<img alt=a><img alt=' b\n\x01c'><img><img alt=d>", 1, 4, "b c d"),
        ("a<img>", 1, 2, ""),
        ("a<br>b", 1, 2, None),
    ],
)
def test_a_run_shows_its_words_or_else_its_alternative_text(markup, start, end, text):
    fates = Fates(parse(f"<p>{markup}</p>"), Cause("held", "core"))
    assert fates.text(Run(start, end, Fate.OMITTED, 0, 0)) == text
