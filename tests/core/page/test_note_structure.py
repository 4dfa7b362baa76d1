"""Marks are matched to notes by link targets and the order of numbers, whatever their names."""

import pytest

from pages import article


def notes(mark, note, around="{}"):
    marks = [mark.format(n=n, sign="①②"[n - 1], raised="¹²"[n - 1]) for n in (1, 2)]
    listed = "".join(
        note.format(n=n, sign="①②"[n - 1], raised="¹²"[n - 1], text=text)
        for n, text in ((1, "Survey."), (2, "Minutes."))
    )
    prose = f"<p>The quay settled.{marks[0]} The rail cracked.{marks[1]}</p><p>More.</p>"
    return article(prose + around.format(listed))


@pytest.mark.parametrize(
    "markup",
    [
        ("<a href=#a{n}>[{n}]</a>", "<p id=a{n}>[{n}] {text}</p>"),
        ("<a href=#q{n}>{n}</a>", "<li id=q{n}>{text}", "<ol>{}</ol>"),
        ("<sup><a href=//old.example/p#q{n}>{n}</a></sup>", "<li id=q{n}>{text}", "<ol>{}</ol>"),
        ("[<a href=#B{n}>{n}</a>]", "<li id=B{n}><span>{n}.</span> {text}", "<ul>{}</ul>"),
        ("<a href=#u{n}>{raised}</a>", "<p id=u{n}>{raised} {text}</p>"),
        ("<button aria-controls=k{n}>{n}</button>", "<div id=k{n}>{text}</div>"),
        ("<span data-target=#k{n}>{n}</span>", "<div id=k{n}>{text}</div>"),
        ("<sup>{n}</sup>", "<p>{n}. {text}</p>"),
        ("<sup>{n}</sup>", "<p>{n} {text}</p>"),
        ("<sup>{n}</sup>", "<li>{text}", "<ol>{}</ol>"),
        ("<sup>{sign}</sup>", "<p>{sign}{text}</p>"),
        ("<sup>({n})</sup>", "<tr><td>({n})<td>{text}", "<table>{}</table>"),
        ("<span style='vertical-align:super'>{n}</span>", "<p>{n}. {text}</p>"),
        ("<span>[{n}]</span>", "<p>[{n}] {text}</p>"),
    ],
)
def test_marks_find_their_notes(markup):
    first, second = notes(*markup).render("markdown").split("\n\n")[-2:]
    assert first.startswith("[^1]: ") and first.endswith("Survey.")
    assert second.startswith("[^2]: ") and second.endswith("Minutes.\n")


@pytest.mark.parametrize(
    "markup",
    [
        (" See step <a href=#s{n}>{n}</a>.", "<li id=s{n}>{text}", "<ol>{}</ol>"),
        (" See Fig.<a href=#F{n}>{n}</a>.", "<div id=F{n}>{text}</div>"),
        ("<sup>{n}</sup>", "<li>{text}", "<h2>How to apply</h2><ol>{}</ol>"),
        ("<sup>{n}</sup>", "<li>{text}", "<p>Do this:</p><ol>{}</ol>"),
        ("<sup>{n}</sup>", "<li>{text}", "<ol>{}<li>A third.</ol>"),
    ],
)
def test_steps_and_figures_are_no_notes(markup):
    assert notes(*markup).document.footnotes == ()
