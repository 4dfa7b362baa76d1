"""Every atom gets one fate and one cause, by a fixed precedence."""

import pytest

from smallprint import Decision, Scope, Span
from smallprint.accounting import Cause, Fate, Fates, Need, Run, Settlement
from smallprint.testing import parse

# Six atoms in two lines of three.
PAGE = parse("<p><i>a</i><i>b</i><i>c</i></p><p><i>d</i><i>e</i><i>f</i></p>")
IN, OUT = "in-scope", "outside"


def aside(start, end, reason, **fields):
    return Decision("set_aside", start, end, reason, **fields)


def keep(start, end, reason, **fields):
    return Decision("keep", start, end, reason, **fields)


def settlement(decisions=(), verdicts=(), ranges=((0, 3),)):
    scope = Scope(PAGE.root, [Span(*extent) for extent in ranges], reason=OUT)
    settling = Settlement(PAGE, scope, "selector", list(decisions))
    settling.overrule(verdicts)
    return settling


def settle(*arguments, **options):
    return settlement(*arguments, **options).fates()


def omit(settling, start, end, says=None):
    cause = Cause("built", "reader", by_markup=True)
    return settling.omit(range(start, end), Span(start, end), cause, says)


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


def test_settled_fates_are_read_only():
    settling = settlement()
    fates = settling.fates()
    with pytest.raises(TypeError):
        fates.of[0] = Fate.OMITTED
    with pytest.raises(AttributeError):
        fates.of = bytes(6)
    assert omit(settling, 0, 1)
    assert letters(fates) == letters(settling.proposal) == "CCC---"


@pytest.mark.parametrize("by_reviewer", [False, True])
def test_nothing_is_replaced_if_any_of_it_is_kept(by_reviewer):
    keeps = [keep(4, 5, "k")]
    settling = settlement(*(([], keeps) if by_reviewer else (keeps, [])), ranges=[(0, 6)])
    assert omit(settling, 2, 6) is False
    assert letters(settling) == "CCCCCC"
    assert omit(settling, 2, 4) is True
    assert letters(settling) == "CC--CC"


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
    settling = Settlement(page, Scope(page.root), "selector", [keep(*kept, "k")])
    assert omit(settling, 1, 3, shown_as) is goes
    assert letters(settling) == ("C--C" if goes else "CCCC")


def test_only_a_decision_counts_as_removing_an_atom():
    settling = settlement([aside(1, 2, "x"), keep(4, 5, "k")])
    omit(settling, 2, 3)
    assert [atom for atom in range(6) if settling.fates().is_removed(atom)] == [1]
    assert [atom for atom in range(6) if settling.is_removed(atom)] == [1]


def test_a_need_brings_only_what_the_scope_left_out():
    settling = settlement([aside(3, 4, "x")], ranges=[(1, 2)])
    settling.bring(Need([Span(1, 2)], Span(1, 5), Cause("header", "reader")))
    assert letters(settling) == "-CC-C-"
    assert reasons(settling.fates()) == [OUT, IN, "header", "x", "header", OUT]


def test_a_needed_note_is_kept_against_a_policy_but_not_against_a_reviewer():
    settling = settlement([aside(2, 4, "x")], [aside(5, 6, "r", component="reviewer")])
    settling.bring(Need([Span(0, 1)], Span(2, 6), Cause("note", "marks", kind="limitation")))
    assert letters(settling) == "CCCNN-"


@pytest.mark.parametrize(
    ("when", "on_notices", "is_due"),
    [((0, 1), False, True), ((3, 4), False, False), ((3, 4), True, True), ((4, 5), True, False)],
)
def test_a_need_is_due_if_the_text_that_needs_it_is_kept(when, on_notices, is_due):
    need = Need([Span(*when)], Span(5, 6), Cause("claim", "marks"), on_notices)
    assert settlement([keep(3, 4, "k")]).is_due(need) is is_due


def test_a_need_is_not_due_once_its_target_is_kept():
    need = Need([Span(0, 1)], Span(1, 3), Cause("claim", "marks"))
    assert settlement().is_due(need) is False


def test_a_needed_note_cannot_be_replaced():
    settling = settlement()
    settling.bring(Need([Span(0, 1)], Span(4, 6), Cause("note", "marks", kind="limitation")))
    assert omit(settling, 4, 6) is False
    assert letters(settling) == "CCC-NN"


def test_a_keep_can_make_content_of_what_the_scope_left_out():
    decisions = [keep(3, 4, "k", as_content=True), keep(4, 5, "l")]
    assert letters(settle(decisions)) == "CCCCN-"


def test_content_and_notices_both_count_as_kept():
    assert list(settlement([keep(4, 5, "k")]).kept()) == [1, 1, 1, 0, 1, 0]


def test_what_a_reviewer_removed_was_shown_only_before_the_review():
    settling = settlement(verdicts=[aside(1, 2, "r")])
    assert not settling.shows([Span(1, 2)])
    assert settling.shows([Span(1, 2)], unreviewed=True)


@pytest.mark.parametrize(("start", "end", "shows"), [(0, 2, True), (1, 2, False), (1, 3, True)])
def test_a_line_break_alone_shows_nothing(start, end, shows):
    page = parse("<p>a<br>b</p>")
    assert Settlement(page, Scope(page.root), "selector", []).shows([Span(start, end)]) is shows


def test_a_page_that_is_omitted_whole_has_one_cause():
    fates = Fates.all_omitted(PAGE, Cause("held", "core"))
    assert (letters(fates), reasons(fates)) == ("------", ["held"] * 6)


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
    fates = Fates.all_omitted(parse(f"<p>{markup}</p>"), Cause("held", "core"))
    assert fates.text(Run(start, end, Fate.OMITTED, 0, 0)) == text
