"""One output folder, and inputs that come, go and move."""

import gzip
import random
import re
import shutil

import pytest

from archives import by_record, page, response
from batches import contents, quick, run, sharded, write_pages

pytestmark = pytest.mark.usefixtures("in_process")


def write_archive(path, *markers):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(by_record(response(n, page(one)) for n, one in enumerate(markers)))
    return path


def said(out):
    """The marker of every page in the folder, as often as it is there."""
    texts = [file.read_text() for file in out.rglob("*.md")]
    texts += [line["rendered"]["markdown"] for line in sharded(out)]
    return sorted(re.search(r"says (\w+)", text)[1] for text in texts)


@pytest.mark.parametrize("shards", [False, True])
def test_a_deleted_input_is_not_overwritten_by_one_with_its_name(tmp_path, shards):
    out = tmp_path / "out"
    for month in ("jan", "feb"):
        folder = write_pages(tmp_path / month, {"index.html": f"{month}0"})
        write_archive(folder / "crawl.warc.gz", "same", f"{month}1")
        run(folder, out, shards=shards)
        shutil.rmtree(folder)
    assert said(out) == ["feb0", "feb1", "jan0", "jan1", "same", "same"]


@pytest.mark.parametrize("shards", [False, True])
@pytest.mark.parametrize("move", ["folder", "files", "onto another"])
def test_after_a_move_the_folder_is_as_a_fresh_one(tmp_path, shards, move):
    pages = write_pages(tmp_path / "in", {"a.html": "alpha", "b.html": "twin", "c.html": "twin"})
    write_archive(pages / "crawl.warc.gz", *"pqrst")
    run(pages, tmp_path / "out", shards=shards, shard_pages=2)
    if move == "folder":
        pages = pages.rename(tmp_path / "moved")
    elif move == "files":
        for file in list(pages.iterdir()):
            file.rename(pages / f"new-{file.name}")
    else:
        (pages / "a.html").replace(pages / "b.html")
    for out in ("out", "fresh"):
        run(pages, tmp_path / out, shards=shards, shard_pages=2)
    assert contents(tmp_path / "out") == contents(tmp_path / "fresh")
    assert run(pages, tmp_path / "out", shards=shards, shard_pages=2).reused > 6


def test_an_archive_is_recognised_when_it_is_decompressed_or_joined_to_another(tmp_path):
    parts = [write_archive(tmp_path / f"{n}.warc.gz", f"a{n}", f"b{n}") for n in range(2)]
    run(parts, tmp_path / "out")
    (tmp_path / "all.warc").write_bytes(b"".join(gzip.decompress(p.read_bytes()) for p in parts))
    for part in parts:
        part.unlink()
    run(tmp_path / "all.warc", tmp_path / "out")
    assert said(tmp_path / "out") == ["a0", "a1", "b0", "b1"]


def test_an_archive_is_recognised_when_it_is_divided(tmp_path):
    records = [response(n, page(f"p{n}")) for n in range(4)]
    (whole := tmp_path / "all.warc.gz").write_bytes(by_record(records))
    run(whole, tmp_path / "out")
    whole.unlink()
    (tmp_path / "a.warc.gz").write_bytes(by_record(records[:2]))
    (tmp_path / "b.warc.gz").write_bytes(by_record(records[2:]))
    run(tmp_path / "*.warc.gz", tmp_path / "out")
    assert said(tmp_path / "out") == ["p0", "p1", "p2", "p3"]


def test_a_copy_is_another_input(tmp_path):
    run(write_pages(tmp_path / "one", {"a.html": "alpha"}), tmp_path / "out")
    run(write_pages(tmp_path / "two", {"b.html": "alpha"}), tmp_path / "out")
    assert contents(tmp_path / "out").keys() == {"a.md", "b.md", "manifest.jsonl"}


def test_a_move_leaves_edited_files_and_those_of_other_exits(tmp_path):
    pages, out = write_pages(tmp_path / "in", {"a.html": "alpha"}), tmp_path / "out"
    run(pages, out, quick(exits=("markdown", "text")))
    (out / "a.md").write_text("My own notes")
    (pages / "a.html").rename(pages / "b.html")
    run(pages, out)
    assert contents(out).keys() == {"a.md", "a.txt", "b.md", "manifest.jsonl"}


def test_a_shard_that_is_redone_keeps_the_pages_of_files_that_are_not_named(tmp_path):
    markers = {"a.html": "twin", "b.html": "twin", "c.html": "gamma"}
    pages, out = write_pages(tmp_path / "in", markers), tmp_path / "out"
    run(pages, out, shards=True)
    (pages / "c.html").unlink()
    run(pages / "a.html", out, shards=True)
    assert sorted(line["name"] for line in sharded(out)) == [*markers]
    run(pages, out, shards=True)
    assert sorted(line["name"] for line in sharded(out)) == [*markers]


@pytest.mark.parametrize("seed", range(8))
def test_any_sequence_of_changes_leaves_every_page_once(tmp_path, seed):
    chance, out, expected, files = random.Random(seed), tmp_path / "out", [], []
    settings = {"shards": seed % 2 == 0, "shard_pages": 2}
    for turn in range(10):
        folder = tmp_path / f"in{turn}"
        folder.mkdir()
        for file in chance.sample(files, min(len(files), 2)):
            files.remove(file)
            target = folder / f"{chance.choice('abc')}{''.join(file.suffixes)}"
            if chance.random() < 0.3 or target.exists():
                file.unlink()
            else:
                files.append(file.rename(target))
        for name in chance.sample(["a.html", "b.html", "c.html", "a.warc.gz"], 3):
            if not (file := folder / name).exists():
                markers = [f"m{turn}{name[0]}{n}" for n in ("123" if "warc" in name else "0")]
                if "warc" in name:
                    write_archive(file, *markers)
                else:
                    file.write_bytes(page(markers[0]))
                files.append(file)
                expected += markers
        run([folder, *chance.sample(files, len(files) // 2)], out, **settings)
        assert said(out) == sorted(expected)
