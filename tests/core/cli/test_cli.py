"""The `extract` and `verify` commands as a user runs them."""

import json
import os
import subprocess
import sys

import pytest

from pages import ROOT, page
from smallprint.cli import main
from smallprint_exits.markdown import MarkdownExit

SAMPLE = ROOT / "examples" / "article.html"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the command on `page.html`, and gives its status, output and messages."""
    monkeypatch.chdir(tmp_path)

    def run(content, *words):
        if content is not None:
            (tmp_path / "page.html").write_bytes(
                content.encode() if isinstance(content, str) else content
            )
        return main(words or ["page.html"]), *capsys.readouterr()

    return run


def spawn(*words, **options):
    return subprocess.run(
        [sys.executable, "-m", "smallprint", *words], capture_output=True, **options
    )


def test_the_manual_shows_what_the_sample_gives(run):
    url = "https://deskdrawer.example/reviews/quillbox.html"
    status, output, messages = run(SAMPLE.read_bytes(), "page.html", "--url", url)
    assert status == 0
    assert "The free plan has no archive" in output
    assert "sponsored by Quillbox" in output.partition("## Small print")[2]
    assert output in (ROOT / "docs/usage.md").read_text("utf-8")
    assert messages.count("\n") == 1
    assert all(word in messages for word in ("kept", "left out", "flagged"))


@pytest.mark.parametrize(
    ("content", "words", "status", "cause"),
    [
        (None, [], 1, "No such file"),
        (None, ["."], 1, "directory"),
        (None, ["www.site.example/page"], 1, "a URL starts with http"),
        (b"", [], 1, "empty"),
        (b"\xef\xbb\xbf \r\n", [], 1, "empty"),
        (b"%PDF-1.7\n<a>", [], 1, "PDF"),
        (b"\x89PNG\r\n\x1a\n\0\0", [], 1, "PNG"),
        (b'{"html": "<p>a</p>"}', [], 1, "JSON"),
        (page("<div id=root></div><script src=a.js></script>"), [], 3, "script shell"),
        (
            page("Loading…<noscript>Please enable JavaScript.</noscript><script>a</script>"),
            [],
            3,
            "script shell",
        ),
        (page("", "<title>Alone</title>"), [], 3, "only a title"),
        ("<!-- nothing -->", [], 3, "no text"),
        (page("<p>a</p>"), ["page.html", "--scope", "//p["], 3, "not a valid XPath"),
        (page("<p>a</p>"), ["page.html", "--scope", "//b"], 3, "matches nothing"),
        (page("<p>a</p><p>b</p>"), ["page.html", "--exclude", "//p"], 3, "matches 2"),
        (page("<p>a</p>"), ["page.html", "--exclude", "//p"], 3, "Nothing readable"),
        (page("<p>a</p>"), ["page.html", "--to", "markdwon"], 2, "did you mean 'markdown'"),
        (page("<p>a</p>"), ["page.html", "--encoding", "klingon"], 2, "klingon"),
        (page("<p>a</p>"), ["page.html", "-o", "missing/out.md"], 1, "cannot write"),
    ],
)
def test_bad_input_names_its_cause(run, content, words, status, cause):
    code, output, messages = run(content, *words)
    assert (code, cause in messages) == (status, True), messages
    assert output.startswith("Held for review") if status == 3 else output == ""


@pytest.mark.parametrize("link", [None, os.link, os.symlink])
def test_output_never_overwrites_the_snapshot(run, tmp_path, link):
    run(page("<p>a</p>"))
    if link:
        link("page.html", "other.html")
    status, _, messages = run(None, "page.html", "-o", "other.html" if link else "./page.html")
    assert (status, "overwrite" in messages) == (2, True)
    assert (tmp_path / "page.html").read_text() == page("<p>a</p>")


def test_a_failed_write_leaves_the_old_output(run, tmp_path, monkeypatch):
    assert run(page("<p>old</p>"), "extract", "page.html", "-o", "out.md")[:2] == (0, "")

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert run(page("<p>new</p>"), "page.html", "-o", "out.md")[0] == 1
    assert (tmp_path / "out.md").read_text() == "old\n"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out.md", "page.html"]


def test_the_encoding_flag_beats_a_stale_declaration(run):
    stale = page("<p>免费版</p>", "<meta charset=windows-1252>")
    assert run(stale, "page.html", "--encoding", "utf-8")[1] == "免费版\n"
    assert (
        "--encoding"
        in run(page("<p>a X b</p>", "<meta charset=utf-8>").encode().replace(b"X", b"\xff"))[2]
    )


def test_page_text_cannot_steer_the_terminal(run):
    source = page(
        "<p>a&#27;[2J\x1b]0;x\x07\x9b</p><footer>\x1b</footer>",
        "<meta charset=utf-8><title>\x1bt</title>",
    )
    for exit in ("markdown", "text", "json", "audit", "links"):
        _, output, messages = run(source, "page.html", "--to", exit)
        assert not {"\x1b", "\x07", "\x9b"} & set(output + messages)


def test_output_is_the_same_utf8_in_any_locale_and_on_every_run():
    source = page("<p>免费版不含历史归档。</p>").encode()
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONIOENCODING": "ascii"}
    first, second = (
        spawn("-", "--to", "json", input=source, env=os.environ | extra).stdout
        for extra in ({"PYTHONHASHSEED": "1"}, {"PYTHONHASHSEED": "2"} | ascii_only)
    )
    assert first == second
    assert json.loads(first.decode())["text"] == "免费版不含历史归档。"


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [sys.executable, "-m", "smallprint", SAMPLE], stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_verify_counts_pages_and_skips_a_held_one(run, tmp_path):
    (tmp_path / "held.html").write_text(page("", "<title>t</title>"))
    status, output, messages = run(page("<p>a * b</p>"), "verify", "page.html", "held.html")
    assert (status, output) == (0, "")
    assert "1 the same in every format, 0 different, 1 held and skipped" in messages
    assert run(None, "verify", "page.html", "absent.html")[0] == 1


@pytest.mark.parametrize(
    ("written", "complaint"),
    [
        ("one\n\ntwo three", "at /html/body/p[2]: expected 'two *three*', found 'two three'"),
        ("onetwo \\*three\\*", "at /html/body/p[1]"),
        ("one\n\ntwo \\*three\\* <script>", "found '(a live <script> element)'"),
    ],
)
def test_verify_names_the_first_difference(run, monkeypatch, written, complaint):
    monkeypatch.setattr(MarkdownExit, "render", lambda self, result: written)
    source = page("<p>one</p><p>two *three*</p>")
    status, output, _ = run(source, "verify", "page.html", "--scope", "//body")
    assert (status, complaint in output) == (1, True), output
