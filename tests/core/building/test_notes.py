"""Footnotes as the common generators write them, and what only resembles one."""

import pytest

from pages import article, left_out, markdown
from smallprint.text import split_marks

TWO = "Quick[^1] and cheap[^2].\n\n[^1]: On wires.\n\n[^2]: At first."
LINK = "<sup><a href='#n{n}'>{n}</a></sup>"
RAISED = "<sup>{n}</sup>"


def two_notes(mark, note, around="{}"):
    notes = "".join(note.format(n=n, text=text) for n, text in ((1, "On wires."), (2, "At first.")))
    return f"<p>Quick{mark.format(n=1)} and cheap{mark.format(n=2)}.</p>{around.format(notes)}"


GENERATORS = {
    "word": (
        "<a href='#_ftn{n}' name='_ftnref{n}'><span>[{n}]</span></a>",
        "<div id=ftn{n}><p><a href='#_ftnref{n}' name='_ftn{n}'>[{n}]</a> {text}</p></div>",
    ),
    "word without anchors": (
        "<a href='#_ftn{n}'>[{n}]</a>",
        "<p><a href='//guid#_ftnref{n}'>[{n}]</a> {text}</p>",
    ),
    "org": (
        "<sup><a id=fnr.{n} class=footref href='#fn.{n}'>{n}</a></sup>",
        "<div class=footdef><sup><a id=fn.{n} href='#fnr.{n}'>{n}</a></sup> "
        "<div class=footpara><p>{text}</p></div></div>",
    ),
    "texinfo": (
        "<a id=DOCF{n} href='#FOOT{n}'><sup>{n}</sup></a>",
        "<h5><a id=FOOT{n} href='#DOCF{n}'>({n})</a></h5>\n<p>{text}</p>",
    ),
    "o'reilly": (
        "<sup><a data-type=noteref href='ch02.html#x{n}'>{n}</a></sup>",
        "<p id=x{n}><sup><a href='ch02.html#x{n}-marker'>{n}</a></sup> {text}</p>",
    ),
    "asciidoctor": (
        "<sup class=footnote>[<a href='#_footnotedef_{n}'>{n}</a>]</sup>",
        "<div id=_footnotedef_{n}><a href='#_footnoteref_{n}'>{n}</a>. {text}</div>",
    ),
    "docutils table": (
        "<a class=footnote-reference href='#id{n}'>[{n}]</a>",
        "<table id=id{n}><tr><td class=label><a href='#r{n}'>[{n}]</a></td><td>{text}</td></table>",
    ),
    "docutils list": (
        "<a class=footnote-reference href='#id{n}'>{n}</a>",
        "<dt id=id{n}><a href='#r{n}'>{n}</a></dt><dd><p>{text}</p></dd>",
        "<dl>{}</dl>",
    ),
    "mediawiki": (
        "<sup><a href='#cite_note-{n}'><span>[</span>{n}<span>]</span></a></sup>",
        "<li id=cite_note-{n}><span class=mw-cite-backlink>^ <a href='#cite_ref-{n}'>a</a></span> "
        "{text}</li>",
        "<ol>{}</ol>",
    ),
    "mark beside a block": (LINK, "<div><a id=n{n}>{n}.</a><div>{text}</div></div>"),
    "one paragraph": (LINK, "<a name=n{n}>{n}</a> {text}<br>", "<p>{}</p>"),
    "shared anchor": (
        "<sup><a href='#legal'>{n}</a></sup>",
        "<li>{text}</li>",
        "<div id=legal><ol>{}</ol></div>",
    ),
    "script links": (
        "<sup><a href='javascript:;'>{n}</a></sup>",
        "<div><a href='javascript:;'>{n}</a>. {text}</div>",
        "<div class=footnotes>{}</div>",
    ),
    "raised numbers": (RAISED, "<p><sup>{n}</sup> {text}</p>"),
    "raised numbers in one paragraph": (RAISED, "<sup>{n}</sup> {text}<br>", "<p>{}</p>"),
    "bold numbers after a rule": (RAISED, "<p><b>{n}</b> {text}</p>", "<hr>{}"),
    "a list of notes": (RAISED, "<li>{text}</li>", "<ol class=footnotes>{}</ol>"),
    "spoken marks": ("<sup><span>Footnote </span>{n}</sup>", "<p><sup>{n}</sup> {text}</p>"),
}


@pytest.mark.parametrize("generator", GENERATORS)
def test_each_note_stands_apart(generator):
    assert markdown(two_notes(*GENERATORS[generator])) == TWO


@pytest.mark.parametrize(
    "sidenote",
    [
        "<label class=sidenote-number></label><input type=checkbox><span class=sidenote>{}</span>",
        "<span class=sidenote>{}</span>",
        "<span class=ltx_note><sup>{n}</sup>"
        "<span class=ltx_note_outer><sup>{n}</sup>{}</span></span>",
    ],
)
def test_a_sidenote_leaves_its_sentence(sidenote):
    first, second = sidenote.format("On wires.", n=1), sidenote.format("At first.", n=2)
    assert markdown(f"<p>Quick{first} and cheap{second}.</p>") == TWO


def test_a_sidenote_that_repeats_a_footnote_goes_to_the_ledger():
    result = article(
        f"<p>Quick{LINK.format(n=1)}<span class=sidenote>On wires.</span> too.</p>"
        "<ol><li id=n1>On wires.</ol>"
    )
    assert result.render() == "Quick[^1] too.\n\n[^1]: On wires.\n"
    assert left_out(result) == [("duplicate-note", "On wires.")]


def test_a_sidenote_is_a_caveat_of_the_words_before_it():
    [caveat] = article("<p>It is free<span class=sidenote>In May only.</span> too.</p>").caveats
    assert (caveat.text, caveat.place) == ("In May only.", "footnote")
    assert [claim.text for claim in caveat.claims] == ["It is free too."]


def test_a_note_goes_on_until_the_next():
    notes = "<p><sup>1</sup> a</p><ul><li>b</ul><p><sup>2</sup> c</p><p>* d</p>"
    assert markdown(f"<p>One<sup>1,2</sup></p>{notes}") == (
        "One[^1][^2]\n\n\\* d\n\n[^1]: a\n\n    - b\n\n[^2]: c"
    )


def test_the_article_between_two_notes_is_part_of_neither():
    part = "<p>Claim<sup>{0}</sup></p><p><sup>{0}</sup> note</p><p>More.</p>"
    assert markdown(part.format(1) + part.format(2)) == (
        "Claim[^1]\n\nMore.\n\nClaim[^2]\n\nMore.\n\n[^1]: note\n\n[^2]: note"
    )


def test_notes_keep_the_numbers_of_the_page_while_those_are_free():
    markup = (
        "<p>Aa<sup><a href='#s1'>†</a></sup> bb<sup>7</sup></p><p><sup>7</sup> seven</p>"
        "<p>Cc<sup>7</sup></p><p><sup>7</sup> again</p><p id=s1>dagger</p>"
    )
    assert (
        markdown(markup) == "Aa[^8] bb[^7]\n\nCc[^9]\n\n[^7]: seven\n\n[^8]: dagger\n\n[^9]: again"
    )


def test_a_mark_without_a_note_stays_beside_one_that_has():
    markup = "<p>Aa<sup>1,†</sup></p><p><sup>1</sup> n</p>"
    assert markdown(markup) == "Aa[^1]<sup>†</sup>\n\n[^1]: n"


def test_the_mark_of_an_excluded_note_links_nowhere():
    markup = two_notes(LINK, "<li id=n{n}>{text}</li>", "<ol>{}</ol>")
    assert markdown(markup, exclude=["//li[1]"]) == (
        "Quick<sup>1</sup> and cheap[^2].\n\n[^2]: At first."
    )


def test_a_note_whose_mark_is_in_code_is_still_shown():
    result = article(f"<pre>run{LINK.format(n=1)}</pre><p id=n1>As root.</p>")
    assert (result.text, result.document.footnotes) == ("run1\n\nAs root.", ())


@pytest.mark.parametrize("power", ["40 m", "x", "10", "$13"])
def test_a_power_is_no_mark(power):
    result = article(f"<p>It is {power}<sup>2</sup>.</p><p><sup>2</sup> A note.</p>")
    assert result.document.footnotes == ()


def test_the_steps_of_a_list_are_no_notes():
    result = article("<p>Indigo<sup>2</sup></p><ol><li>Open it.<li>Close it.</ol>")
    assert result.document.footnotes == ()


@pytest.mark.parametrize(
    ("label", "marks"),
    [("[3]", ["3"]), ("1, †", ["1", "†"]), ("4–6", ["4", "5", "6"]), ("1-99", []), ("th", [])],
)
def test_the_marks_in_a_label(label, marks):
    assert split_marks(label) == marks


def test_a_button_that_leads_back_is_no_part_of_a_note():
    note = "<li id=n{n}>{text} <button class=note__back-btn>Back to text</button></li>"
    assert markdown(two_notes(LINK, note, "<ol>{}</ol>")) == TWO
