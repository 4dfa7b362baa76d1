"""A long comparison names its columns only once, and each of its sections repeats them."""

import pytest

from pages import markdown

TICK = "<svg class=icon-check></svg>"
SECTION = "|  | Free | Pro |\n| --- | --- | --- |\n| Phone |  | ✓ |\n| Chat |  | All day |"


def grid(row, cell, *rows):
    cells = ("".join(f"<{cell}>{text}</{cell}>" for text in texts) for texts in rows)
    return "".join(f"<{row} class=r>{texts}</{row}>" for texts in cells)


ROWS = ("Phone", "", TICK), ("Chat", "", "All day")
TABLE = f"<table>{grid('tr', 'td', *ROWS)}</table>"
DIVS = f"<div>{grid('div', 'div', *ROWS)}</div>"


@pytest.mark.parametrize("section", [TABLE, DIVS])
@pytest.mark.parametrize(
    "header",
    [
        f"<div><table>{grid('tr', 'th', ('Plan', 'Free', 'Pro'))}</table></div>",
        grid("div", "div", ("", "<h3>Free</h3><p>£0</p>", "<h3>Pro</h3><p>£9</p>")),
    ],
)
def test_a_section_gets_the_names_above_it(header, section):
    assert markdown(f"{header}<section><h2>Support</h2>{section}</section>").endswith(SECTION)


@pytest.mark.parametrize(
    ("names", "rows"),
    [
        (("Plan", "Free", "Pro", "Max"), ROWS),
        (("Town", "Rain", "Sun"), (("Tea", "£2", "£3"), ("Cake", "£4", "£5"))),
    ],
)
def test_another_table_lends_no_names(names, rows):
    tables = f"<table>{grid('tr', 'th', names)}</table><table>{grid('tr', 'td', *rows)}</table>"
    assert "|  |  |\n| --- |" in markdown(tables)


def test_a_box_that_cannot_be_changed_is_a_tick_or_a_cross():
    boxes = ("Export", "<input type=checkbox disabled>", "<input type=checkbox disabled checked>")
    table = grid("tr", "th", ("Feature", "Free", "Pro")) + grid("tr", "td", boxes)
    assert markdown(f"<table>{table}</table>").endswith("| Export | ✗ | ✓ |")
