"""A clause keeps the marker by which the text cites it."""

import pytest

from pages import article, markdown

NESTED = "<ol type=a><li>Pay.<li>Leave if:<ol type=i><li>late; or<li>sunk.</ol></ol>"


def test_letters_and_roman_numbers_nest():
    assert markdown(NESTED) == "- a. Pay.\n- b. Leave if:\n  - i. late; or\n  - ii. sunk."


@pytest.mark.parametrize("exit", ["markdown", "obsidian", "text", "notion", "chunks", "json"])
def test_every_exit_has_the_marker(exit):
    assert "ii. " in article(NESTED).render(exit)


@pytest.mark.parametrize(
    ("attributes", "marker"),
    [
        ("type=A start=28", "AB. "),
        ("type=I start=1994", "MCMXCIV. "),
        ("style='list-style: lower-greek' start=2", "β. "),
        ("style='list-style-type: cjk-ideographic' start=21", "二十一、"),
        ("style='list-style-type: simp-chinese-informal' start=10", "十、"),
        ("style='list-style: none' type=a", "a. "),
        ("class=loweralpha start=2", "b. "),
        ("class='list list--upper-roman' start=4", "IV. "),
    ],
)
def test_the_way_that_a_list_counts(attributes, marker):
    assert markdown(f"<ol {attributes}><li>Pay.</ol>") == f"- {marker}Pay."


def test_a_style_sheet_letters_any_list():
    sheet = "<style>.terms li { list-style-type: lower-roman }</style>"
    assert markdown(f"{sheet}<ul class=terms><li>Pay.<li>Go.</ul>") == "- i. Pay.\n- ii. Go."


def test_a_partly_kept_list_keeps_its_letters():
    assert markdown("<ol type=a><li>Pay.<li>Go.</ol>", exclude=["//li[1]"]) == "- b. Go."


def row(*cells):
    return f"<tr><td>{'</td><td>'.join(cells)}</td></tr>"


@pytest.mark.parametrize(
    "markup",
    [
        f"<table>{row('(a)', 'Pay.')}{row('(b)', 'Leave if:')}{row('', '(i)', 'late.')}</table>",
        f"<table>{row('<p>(a)</p>', '<p>Pay.</p>')}</table><table>"
        + row("<p>(b)</p>", f"<p>Leave if:</p><table>{row('(i)', 'late.')}</table>")
        + "</table>",
        "<ol><li>(a) Pay.<li><span>(b)</span> Leave if:<ol><li>(i) late.</ol></ol>",
    ],
)
def test_markers_that_the_page_writes(markup):
    assert markdown(markup) == "- (a) Pay.\n- (b) Leave if:\n  - (i) late."


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        (
            f"<table>{row('（一）', '缴费；')}{row('（二）', '离港。')}</table>",
            "- （一） 缴费；\n- （二） 离港。",
        ),
        (
            f"<table>{row('&nbsp;', '•', 'Rain.')}</table><table>{row('', '•', 'Fire.')}</table>",
            "- Rain.\n- Fire.",
        ),
        (f"<table>{row('4.', 'Fees.')}{row('5.', 'Term.')}</table>", "4. Fees.\n5. Term."),
        ("<div><div>(b)</div><div>Pay.</div></div>", "(b) Pay."),
        ("<dl><dt>(a)<dd>Pay.</dd><dt>(b)<dd>Go.</dd></dl>", "(a) Pay.\n\n(b) Go."),
        ("<p><span class=no>b.</span><span class=words>pay.</span></p>", "b. pay."),
        ("<ol><li data-list-text=(b)><p>Pay.</p></ol>", "- (b) Pay."),
        ("<ol><li>4.1 Fees.<li>4.2 Term.</ol>", "- 4.1 Fees.\n- 4.2 Term."),
        ("<ol><li>J. Potter<li>A. Kiln</ol>", "1. J. Potter\n2. A. Kiln"),
        ("<ol><li>1.5 cups<li>2.5 spoons</ol>", "1. 1.5 cups\n2. 2.5 spoons"),
        ("<p>x = y</p><p>(2)</p><p>So it is.</p>", "x = y\n\n(2)\n\nSo it is."),
    ],
)
def test_other_layouts(markup, shown):
    assert markdown(markup) == shown


def test_a_table_of_amounts_is_no_list():
    assert markdown(f"<table>{row('1.5', 'cups')}{row('2.5', 'spoons')}</table>").startswith("|")


def test_a_number_in_a_term_is_a_marker_however_its_clause_ends():
    assert article("<dl><dt>2.</dt><dd>das Tier pflegen</dd></dl>").text == "2. das Tier pflegen"


def test_no_item_is_an_empty_bullet():
    items = "<li>•<li>\u200d<li><hr><li><span>•</span><p>Clay</p><li>Glaze"
    assert markdown(f"<ul>{items}</ul><p>\u200d</p>") == "- Clay\n- Glaze"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<span style='display:inline-block;width:36pt'>3.2</span>24 hours", "3.2 24 hours"),
        ("<span>(iii)</span><span>in full</span>", "(iii) in full"),
        ("<span>3.2</span><span>24 litres</span>", "3.224 litres"),
        ("<table><tr><td>(ii)<td>30 days at most;</table>", "(ii) 30 days at most;"),
    ],
)
def test_a_marker_stands_apart_from_its_text(markup, text):
    assert article(f"<div>{markup}</div>").text == text
