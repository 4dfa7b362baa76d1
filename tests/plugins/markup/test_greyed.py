"""Features that a plan lists but switches off."""

import pytest

from pages import markdown

TICK = "<i class='fa fa-check'></i>"


def last_item(item, css="", first=f"{TICK} Sync", holder="pricing"):
    style = f"<style>{css}</style>" if css else ""
    return markdown(f"{style}<ul class={holder}><li>{first}</li>{item}</ul>").splitlines()[-1]


@pytest.mark.parametrize(
    ("attributes", "css"),
    [
        ("class=disabled", ""),
        ("aria-disabled=true", ""),
        ("class=text-muted", ""),
        ("class='flex text-gray-400'", ""),
        ("style='opacity:.4'", ""),
        ("class=x", ".x{color:#bbb}"),
        ("class=x", ":root{--off:oklch(70.7% .022 261)}.x{color:var(--off)}"),
        ("class=x", "ul{color:#fff}.x{color:#555}"),
        ("class=x", "ul{color:#fff}.x{color:rgba(255,255,255,.3)}"),
        ("class=x", "i{color:green}.x i{color:silver}"),
    ],
)
def test_a_tick_that_is_off_is_a_cross(attributes, css):
    assert last_item(f"<li {attributes}>{TICK} Audit log</li>", css) == "- ✗ Audit log"


@pytest.mark.parametrize(
    "css", ["li{color:#aaa}", ".x{color:#666}", ".x{color:red}", ".x{opacity:0}"]
)
def test_other_colours_leave_a_tick(css):
    assert last_item(f"<li class=x>{TICK} Audit log</li>", css) == "- ✓ Audit log"


def test_a_muted_remark_leaves_a_tick():
    item = f"<li>{TICK} Audit log <span class=text-muted>(new)</span></li>"
    assert last_item(item) == "- ✓ Audit log (new)"


def test_without_a_drawn_tick_grey_is_described_in_a_plan_alone():
    item = "<li style='color:#ccc'>Audit log</li>"
    assert last_item(item, first="Sync") == "- (greyed out) Audit log"
    assert last_item(item, first="✓ Sync", holder="a") == "- (greyed out) Audit log"
    assert last_item(item, first="Sync", holder="a") == "- Audit log"


def test_a_faint_tick_in_a_table_is_a_cross():
    cells = f"<td>Sync</td><td>{TICK}</td><td style='opacity:.2'>{TICK}</td>"
    assert "| Sync | ✓ | ✗ |" in markdown(f"<table><tr><th>a<th>b<th>c<tr>{cells}</table>")
