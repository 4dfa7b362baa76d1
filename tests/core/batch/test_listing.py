"""Lists of files with their URLs, and inputs that are not pages."""

import json

import pytest

from batches import manifest, quick, run, write_pages
from smallprint import InputError, batch
from smallprint.cli import main

A, B = "https://shop.example/a?x=1", "https://shop.example/b"

pytestmark = pytest.mark.usefixtures("in_process")


@pytest.fixture
def listed(tmp_path):
    write_pages(tmp_path, {"saved/a.html": "alpha", "saved/绿茶 b.html": "beta"})

    def run_list(text, name="pages.csv", encoding="utf-8", beside=()):
        filled = text.replace("$a", "saved/a.html").replace("$b", "saved/绿茶 b.html")
        (tmp_path / name).write_bytes(filled.replace("$A", A).replace("$B", B).encode(encoding))
        run([tmp_path / name, *beside], tmp_path / "out")
        entries = manifest(tmp_path / "out")
        return [(entry["name"], entry["reason"] or entry["url"]) for entry in entries]

    return run_list


@pytest.mark.parametrize(
    "text",
    [
        "file,url\n$a,$A\n$b,$B\n",
        "$a,$A\r$b,$B",
        "$A\t$a\n$B\t$b\n",
        "$a $A\n\n# a comment\n$b   $B\n",
        "$A $a\n$B $b\n",
        'sep=;\r\nSaved pages;;\r\n;;\r\nTitle;URL ;File name\r\nTea, green;$A;"$a"\r\n;$B;$b\r\n',
        ",Datei,Adresse\n0,$a,$A\n,Datei,Adresse\n1,$b,$B\n",
        'file, image, url\n$a, https://cdn.example/1.png, "$A"\n$b, , $B\n$b, , $B',
        "文件,网址\nsaved\\a.html,$A\n./$b,$B",
        "```csv\n$a,$A\n$b,$B\n```",
        "| file | url |\n|---|---|\n| $a | $A |\n| $b | $B |",
        '{"url": "$A", "path": "$a", "status": 200}\n\n{"path": "$b", "url": "$B"}\n',
        '[{"file": "$a", "url": "$A"},\n{"file": "$b", "url": "$B"}]',
        '{"$a": "$A", "$b": "$B"}',
    ],
)
def test_a_list_as_people_save_it(listed, text):
    assert listed(text) == [("a.html", A), ("绿茶 b.html", B)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_list_as_spreadsheets_encode_it(listed, encoding):
    text = "文件\t网址\t备注\n$a\t$A\t这是第一个保存的网页\n$b\t$B\t这是第二个保存的网页\n"
    assert listed(text, "pages.txt", encoding) == [("a.html", A), ("绿茶 b.html", B)]


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("$b,shop.example/b", "line 3: 'shop.example/b' is not a whole http"),
        ("$b,$B,c", "line 3: it has more cells"),
        (",$B", "line 3: it names no file"),
        ("gone.html,$B", "gone.html: cannot read it"),
        ("s3://bucket/b.html,$B", "only a batch with a scheduler"),
        ("$b,$B\n$b,$A", "listed with two URLs"),
    ],
)
def test_a_bad_row_fails_alone(listed, row, problem):
    entries = listed(f"file,url\n$a,$A\n{row}\n")
    entries.remove(("a.html", A))
    ((_, reason),) = entries
    assert problem in reason


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("$a,$A,$B", "columns 2 and 3 could each be the url"),
        ("$A\n$B", "neither a page nor a list"),
        ("", "it is empty"),
        ("file,url", "no row names a file"),
        ("$a,shop.example/a", "none of its columns holds URLs"),
        ('{"file": "$a"}\n{"file', "line 2 is not JSON"),
    ],
)
def test_a_list_that_cannot_be_read_says_why(listed, text, problem):
    with pytest.raises(InputError, match=problem):
        listed(text)


@pytest.mark.parametrize("around", ["```json\n%s\n```", "// Saved in May\n%s", "# Pages\n%s"])
@pytest.mark.parametrize("text", ['[{"file": "$a", "url": "$A"}]', '{"file": "$a", "url": "$A"}'])
def test_json_may_have_a_fence_or_a_comment(listed, around, text):
    assert listed(around % text) == [("a.html", A)]


def test_a_list_gives_urls_to_a_folder_and_a_changed_url_redoes_its_page(listed, tmp_path):
    (tmp_path / "saved/a.html").write_text('<article><p>See <a href="/terms">terms</a>.</article>')
    assert listed("$a,$A\n$b,", beside=[tmp_path / "saved"]) == [
        ("a.html", A),
        ("绿茶 b.html", None),
    ]
    listed("$a,https://other.example/")
    assert "(https://other.example/terms)" in (tmp_path / "out/a.md").read_text()


def test_a_stream_takes_a_list(tmp_path):
    write_pages(tmp_path, {"a.html": "alpha"})
    (tmp_path / "pages.jsonl").write_text(json.dumps({"file": "a.html", "url": A}))
    (outcome,) = batch.stream(tmp_path / "pages.jsonl", config=quick(), jobs=1)
    assert outcome.result.source.url == A


def test_snapshots_are_the_pages_that_a_batch_would_read(tmp_path):
    write_pages(tmp_path, {"a.html": "alpha"})
    (tmp_path / "pages.csv").write_text(f"a.html,{A}\ngone.html,{B}")
    found = batch.snapshots([tmp_path / "pages.csv"], quick().limits)
    assert [(entry.status, page and page.url) for entry, page in found] == [
        ("done", A),
        ("failed", None),
    ]


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("*.html", ["a.html"]),
        ("**/*.html", ["a.html", "x/b.html", "x/y/c.html"]),
        ("x*", ["x/b.html", "x/y/c.html"]),
        ("*/?.html", ["x/b.html"]),
        (".*/*.html", [".z/d.html"]),
    ],
)
def test_a_glob_matches_as_in_a_shell(tmp_path, pattern, names):
    files = ("a.html", "a_files/f.html", "x/b.html", "x/y/c.html", ".z/d.html")
    pages = write_pages(tmp_path / "in", dict.fromkeys(files, "alpha"))
    found = batch.snapshots([pages / pattern], quick().limits)
    assert [entry.name for entry, _ in found] == names


def test_a_resource_folder_that_the_shell_names_is_skipped(tmp_path):
    pages = write_pages(tmp_path / "in", {"a.html": "alpha", "a_files/frame.html": "frame"})
    summary = run(list(pages.iterdir()), tmp_path / "out")
    assert (summary.done, summary.skipped) == (1, 1)


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("c.wacz", "unzip it"),
        ("c.warc.zst", "decompress"),
        ("c.arc.gz", "convert it"),
        ("c.webarchive", "Safari"),
    ],
)
def test_an_archive_that_must_be_unpacked_gets_a_hint(tmp_path, capsys, name, hint):
    (pages := tmp_path / "in").mkdir()
    (pages / name).write_bytes(b"\0packed")
    words = ["batch", str(pages), "--out", str(tmp_path / "out"), "--profile", "reference"]
    assert main(words) == 1
    assert hint in capsys.readouterr().err
    write_pages(pages, {"a.html": "alpha"})
    assert main(words) == 0
    assert hint in capsys.readouterr().err
