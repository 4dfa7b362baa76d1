"""Markdown and Obsidian without link addresses, or without pictures."""

import pytest

import smallprint
from pages import URL, page
from smallprint.cli import main
from smallprint.verification import verify

PAGE = page(
    "<article><p>See <b>the <a href='/terms'>full terms</a></b> first.</p>"
    "<figure><a href='/big'><img src='/chart.png' alt='Sales chart'></a>"
    "<figcaption>Up by half</figcaption></figure><p><img src='/bare.png'></p>"
    "<video src='/tour.mp4' title='The tour'></video>"
    "<table><tr><th>Plan<th>Icon<tr><td><a href='/team'>Team</a><td><img src='/t.png'></table>"
    "</article>"
)
LINKS = {"/terms", "/big", "/tour.mp4", "/team"}
PICTURES = {"/chart.png", "/bare.png", "/t.png"}


@pytest.mark.parametrize("exit_name", ["markdown", "obsidian"])
@pytest.mark.parametrize(
    ("flags", "kept"),
    [
        ([], LINKS | PICTURES),
        (["--no-link-addresses"], PICTURES),
        (["--no-images"], LINKS),
        (["--no-link-addresses", "--no-images"], set()),
    ],
)
def test_each_flag_leaves_out_its_addresses_and_no_words(exit_name, flags, kept, tmp_path, capsys):
    (file := tmp_path / "page.html").write_text(PAGE)
    assert main([str(file), "--url", URL, "--scope", "//article", "--to", exit_name, *flags]) == 0
    output = capsys.readouterr().out
    assert {path for path in LINKS | PICTURES if f"site.example{path})" in output} == kept
    for words in ("full terms", "Sales chart", "Up by half", "The tour", "Team"):
        assert words in output


def test_markdown_without_addresses_reads_back():
    options = {"markdown": {"link_addresses": False, "images": False}}
    config = smallprint.Config.load().override(scope="//article", options=options)
    result = smallprint.Pipeline(config).run(smallprint.Snapshot.from_bytes(PAGE, URL))
    assert result.render().startswith("See **the full terms** first.")
    assert "| Team |  |" in result.render()
    assert verify(result) == []
