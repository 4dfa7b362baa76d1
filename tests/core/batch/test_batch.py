import gzip
import os
import shutil
import sqlite3
from contextlib import closing
from itertools import count, islice

import psutil
import pytest

import smallprint
from archives import as_a_whole, by_record, page, request, response, uncompressed
from batches import contents, manifest, quick, run, sharded, write_pages
from smallprint import ConfigError, InputError, SmallprintError, Snapshot, batch
from smallprint.cli import main


def test_a_folder_gives_a_file_per_page_and_a_manifest_of_every_input(tmp_path, capsys):
    pages = write_pages(tmp_path / "in", {"a.html": "alpha", "b/index.php?id=1": "beta"})
    write_pages(pages, {"a_files/frame.html": "frame", ".cache/c.html": "hidden"})
    (pages / "c.html.gz").write_bytes(gzip.compress(page("gamma", 3000))[:-999])
    (pages / "empty.html").touch()
    (pages / "shell.html").write_text("<title>App</title><script>go()</script>")
    (pages / "notes.txt").write_text("Not a page")
    os.mkfifo(pages / "pipe.html")
    (pages / "loop").symlink_to(pages)
    out = tmp_path / "out"

    words = [pages, pages / "a.html", pages / "gone.html", "--out", out, "--jobs", 2]
    assert main(["batch", *map(str, words), "--to", "markdown", "--to", "json"]) == 1

    assert [(entry["name"], entry["status"]) for entry in manifest(out)] == [
        ("a.html", "done"),
        ("b/index.php?id=1", "done"),
        ("c.html.gz", "done"),
        ("empty.html", "failed"),
        ("gone.html", "failed"),
        ("loop", "skipped"),
        ("notes.txt", "skipped"),
        ("pipe.html", "skipped"),
        ("shell.html", "held"),
    ]
    assert all(entry["schema_version"] == 1 for entry in manifest(out))
    assert all(entry["reason"] for entry in manifest(out) if entry["status"] != "done")
    listed = {name for entry in manifest(out) for name in entry["outputs"]}
    assert contents(out).keys() == listed | {"manifest.jsonl"}
    alone = smallprint.Pipeline(smallprint.Config.load().override(exits=("markdown", "json")))
    assert (out / "a.md").read_text() == alone.run(page("alpha")).render("markdown")
    assert (out / "a.json").read_text() == alone.run(page("alpha")).render("json")
    printed = capsys.readouterr()
    assert printed.out == ""
    assert "failed: empty.html: the input is empty" in printed.err
    assert "3 done, 1 held, 2 failed, 3 skipped as not pages (1 cut short)" in printed.err


def test_a_configuration_file_alone_is_a_batch(tmp_path):
    home = tmp_path / "job [1]"
    write_pages(home / "in", {"a.html": "alpha", "deep/b.html": "beta", "c.htm": "gamma"})
    (home / "job.toml").write_text(
        'extends = "reference"\nexits = ["text"]\n'
        '[batch]\ninputs = ["in/**/*.html"]\nout = "out"\njobs = 1\n'
    )
    assert main(["batch", "--config", str(home / "job.toml")]) == 0
    assert contents(home / "out").keys() == {"a.txt", "deep/b.txt", "manifest.jsonl"}
    (home / "in/held.html").write_text("<p>No article here")
    assert main(["batch", str(home / "job.toml")]) == 3


def test_no_two_inputs_share_a_file_whatever_their_names(tmp_path):
    names = [
        *("one/index.html", "two/index.html", "page.html", "page.htm", "Page.html", "page"),
        *("x.html", "x.md/y.html", "x.notion.html", "manifest.html", "manifest.jsonl/z.html"),
        *("港口\u3000报告.html", "-rf.html", "a\nb.html", "a\x1b[2Jb.html", "a_b.html", "[1].html"),
        *(os.fsdecode(b"caf\xe9.html"), os.fsdecode(b"caf\xe8.html"), "é.html", "e\u0301.html"),
        *("l" * 249 + "1.html", "l" * 249 + "2.html", "/".join(["d" * 200] * 5) + "/deep.html"),
    ]
    markers = {name: f"marker{number}x" for number, name in enumerate(names)}
    pages = write_pages(tmp_path / "in", markers)
    out = pages / "out"
    config = quick(exits=("markdown", "notion", "json", "chunks"))
    assert run(pages, out, config).done == len(names)
    for entry in manifest(out):
        assert len(entry["outputs"]) == 4
        assert all(markers[entry["name"]] in (out / name).read_text() for name in entry["outputs"])
    assert len({name.casefold() for name in contents(out)}) == 4 * len(names) + 1
    assert not any("\n" in name or "\x1b" in name for name in contents(out))
    again = run(pages, out, config)
    assert again.total == again.reused == len(names)


def test_only_what_changed_is_redone(tmp_path):
    pages = write_pages(tmp_path / "in", {f"{name}.html": name * 5 for name in "abcde"})
    out = tmp_path / "out"
    run(pages, out)
    before = (pages / "a.html").stat()
    write_pages(pages, {"a.html": "zzzzz", "f.html": "fffff"})
    os.utime(pages / "a.html", ns=(before.st_atime_ns, before.st_mtime_ns))
    (pages / "b.html").write_bytes(b"")
    (out / "c.md").unlink()
    write_pages(pages, {"d_files/frame.html": "frame"})
    assert run(pages, out, jobs=2, timeout=99).reused == 1
    run(pages, tmp_path / "fresh")
    assert contents(out) == contents(tmp_path / "fresh")
    assert "zzzzz" in (out / "a.md").read_text()

    assert run(pages, out, quick(exclude=("//article/p[2]",))).reused == 0
    assert "It ends here" not in (out / "e.md").read_text()


def test_files_that_the_batch_did_not_write_are_never_touched(tmp_path):
    pages = write_pages(tmp_path, {"a.html": "alpha", "a.review.html": "beta"})
    (pages / "a.md").write_text("My own notes")
    mine = contents(pages)
    config = quick(exits=("markdown", "review"))
    assert run(pages, pages, config).done == 2
    after = contents(pages)
    assert after.items() >= mine.items()
    assert run(pages / "*", pages, config).done == 2
    assert contents(pages) == after


def test_another_command_in_the_same_folder_keeps_earlier_pages(tmp_path):
    write_pages(tmp_path, {"one/index.html": "first", "two/index.html": "second"})
    out = tmp_path / "out"
    run(tmp_path / "one", out)
    run(tmp_path / "two", out)
    (second,) = manifest(out)
    assert "first" in (out / "index.md").read_text()
    assert "second" in (out / second["outputs"][0]).read_text()
    (tmp_path / "one").rename(tmp_path / "moved")
    run(tmp_path / "moved", out)
    assert manifest(out)[0]["outputs"] == ["index.md"]
    assert len(contents(out)) == 3


def crawl(pages):
    image = response("logo", b"\x89PNG", content_type="image/png")
    return [image, *(one for n in range(pages) for one in (request(n), response(n)))]


def test_archives_become_shards_with_every_page_once(tmp_path):
    packings = {"a.warc": uncompressed, "b.warc.gz": by_record, "c.warc.gz": as_a_whole}
    (tmp_path / "in").mkdir()
    for name, pack in (packings | {"unnamed": by_record}).items():
        (tmp_path / "in" / name).write_bytes(pack(crawl(40)))
    out = tmp_path / "out"
    summary = run(tmp_path / "in", out, shard_pages=2, jobs=2)
    assert (summary.done, summary.skipped, summary.total) == (160, 4, 164)
    for name in [*packings, "unnamed"]:
        found = [line for line in sharded(out) if line["name"] == name]
        assert [line["url"] for line in found] == [f"https://example.org/{n}" for n in range(40)]
        assert all(f"page-{n} " in line["rendered"]["markdown"] for n, line in enumerate(found))
    entry = next(one for one in manifest(out) if one["name"] == "b.warc.gz" and one["outputs"])
    assert entry["offset"] == len(by_record(crawl(1)[:2]))
    assert entry["record_id"] == "<urn:test:response:0>"
    assert entry["outputs"] == ["shards/b-00000.jsonl"]
    assert len(list(out.glob("shards/b-*"))) == 20
    run(tmp_path / "in", tmp_path / "single", shard_pages=2, jobs=1)
    assert contents(out) == contents(tmp_path / "single")


def test_damage_to_an_archive_is_reported_and_costs_only_its_records(tmp_path):
    parts = [by_record([response(number)]) for number in range(8)]
    parts[2] = parts[2][:300] + bytes(20) + parts[2][320:]
    parts[4] = by_record([response(4, b"%PDF-1.7")])
    (tmp_path / "a.warc.gz").write_bytes(b"".join(parts)[:-100])
    (tmp_path / "b.warc").write_bytes(b"")
    (tmp_path / "c.warc").write_bytes(b"Not an archive at all")
    summary = run(tmp_path / "*.warc*", tmp_path / "out", shard_pages=2)
    assert (summary.done, summary.failed, summary.truncated) == (6, 4, 1)
    assert [line["url"][-1] for line in sharded(tmp_path / "out")] == list("013567")
    assert "truncated" in sharded(tmp_path / "out")[-1]["review"]


def test_a_changed_archive_leaves_no_old_shard_behind(tmp_path):
    archive, out = tmp_path / "crawl.warc.gz", tmp_path / "out"
    archive.write_bytes(by_record(crawl(9)))
    run(archive, out, shard_pages=2)
    assert run(archive, out, shard_pages=2).reused == 10
    archive.write_bytes(by_record(crawl(3)))
    run(archive, out, shard_pages=2)
    assert len(sharded(out)) == 3


def test_loose_files_go_into_shards_on_request_and_a_new_one_redoes_few(tmp_path):
    pages = write_pages(tmp_path / "in", {f"{n:02}.html": n for n in range(1, 60)})
    out = tmp_path / "out"
    run(pages, out, shards=True, shard_pages=4)
    write_pages(pages, {"00.html": 0})
    (pages / "30.html").unlink()
    assert run(pages, out, shards=True, shard_pages=4).reused > 30
    assert sorted(line["name"] for line in sharded(out)) == [f"{n:02}.html" for n in range(60)]


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("--out out", 2, "no inputs"),
        ("in", 2, "no output folder"),
        ("in --out in/a.html", 2, "is a file"),
        ("in --out in/a.html/below", 1, "cannot write"),
        ("in --out out --jobs 0", 2, "jobs"),
        ("in --out out --timeout nan", 2, "timeout"),
        ("in --out out --to markdwn", 2, "did you mean 'markdown'"),
        ("missing --out out", 1, "missing: cannot read it"),
        ("in/*.xml --out out", 1, "nothing matches"),
        ("empty --out out", 1, "no page or WARC"),
        ("https://example.org/a --out out", 2, "fetches no pages"),
        ("in --out memory://me:secret@store/out", 2, "a URL with a password"),
        ("in --out memory://out", 2, "scheduler"),
    ],
)
def test_a_mistake_is_explained(words, status, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(write_pages(tmp_path, {"in/a.html": "alpha"}))
    (tmp_path / "empty").mkdir()
    assert main(["batch", *words.split()]) == status
    assert message in capsys.readouterr().err


def test_a_folder_that_cannot_be_continued_is_left_alone(tmp_path):
    pages, out = write_pages(tmp_path / "in", {"a.html": "alpha"}), tmp_path / "out"
    run(pages, out)
    before = contents(out)
    with pytest.raises(InputError):
        run(tmp_path / "mistyped", out)
    with closing(sqlite3.connect(out / ".smallprint/state.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(ConfigError, match="of version 99"):
        run(pages, out)
    (out / ".smallprint/state.sqlite").write_bytes(b"x" * 5000)
    with pytest.raises(SmallprintError, match="damaged"):
        run(pages, out)
    shutil.rmtree(out / ".smallprint")
    with pytest.raises(ConfigError, match="choose another folder"):
        run(pages, out)
    assert contents(out) == before


def test_a_stream_gives_outcomes_in_order(tmp_path):
    pages = write_pages(tmp_path / "in", {"b.html": "beta", "a.html": "alpha"})
    (tmp_path / "c.warc").write_bytes(uncompressed(crawl(2)))
    deep = Snapshot(b"<article>" + b"<blockquote><p>Deep<ul><li>" * 400, "https://example.org/")
    inputs = [pages, tmp_path / "gone.html", tmp_path / "c.warc", deep]
    outcomes = list(batch.stream(inputs, config=quick(exits=("text",)), jobs=2))
    assert [(one.entry.name, one.entry.status) for one in outcomes] == [
        ("a.html", "done"),
        ("b.html", "done"),
        ("gone.html", "failed"),
        ("c.warc", "skipped"),
        ("c.warc", "done"),
        ("c.warc", "done"),
        ("3", "done"),
    ]
    alone = smallprint.Pipeline(quick(exits=("text",))).run(page("alpha"))
    assert outcomes[0].result == alone
    assert outcomes[0].rendered == {"text": alone.render("text")}
    assert outcomes[5].result.source.origin["warc_record_id"] == "<urn:test:response:1>"


def test_a_stream_reads_little_ahead_and_closing_it_ends_its_workers():
    others = set(psutil.Process().children())
    numbers = count()
    outcomes = batch.stream((Snapshot(page(n)) for n in numbers), config=quick(), jobs=1)
    assert all(f"says {n} " in one.result.text for n, one in enumerate(islice(outcomes, 30)))
    assert next(numbers) < 45
    assert set(psutil.Process().children()) - others
    outcomes.close()
    assert not set(psutil.Process().children()) - others
