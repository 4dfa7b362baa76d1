"""A batch replaces and removes only the files that are as it wrote them."""

import os
import shutil
from pathlib import Path

import pytest

from archives import by_record, page, response
from batches import contents, manifest, quick, run, sharded, write_pages
from smallprint.batch._plan import Plan
from smallprint.cli import main

STORED = Path(__file__).parents[2] / "stored"
SHORTER = quick(exclude=("//article/p[2]",))

pytestmark = pytest.mark.usefixtures("in_process")


def edit(file):
    """The size stays the same."""
    edited = file.read_bytes().replace(b"ferry", b"barge")
    assert edited != file.read_bytes()
    file.write_bytes(edited)
    return edited


@pytest.mark.parametrize("shards", [False, True])
@pytest.mark.parametrize("then", ["nothing", "rename", "move", "change", "empty", "regroup"])
def test_an_edited_output_is_kept_whatever_happens_to_its_input(tmp_path, shards, then):
    pages, out = write_pages(tmp_path / "in", {"a.html": "alpha"}), tmp_path / "out"
    run(pages, out, shards=shards)
    (name,) = manifest(out)[0]["outputs"]
    edited = edit(out / name)
    if then == "rename":
        pages = pages.rename(tmp_path / "renamed")
    elif then == "move":
        (pages / "a.html").rename(pages / "b.html")
    elif then in ("change", "empty"):
        (pages / "a.html").write_bytes(page("beta") if then == "change" else b"")
    shards ^= then == "regroup"
    summary = run(pages, out, shards=shards)
    assert (out / name).read_bytes() == edited
    outputs = manifest(out)[0]["outputs"]
    assert [b"ferry" in (out / one).read_bytes() for one in outputs] == [True] * (then != "empty")
    assert name in summary.spared or then == "regroup"

    # What was written beside it is the batch's own, and is replaced in place.
    assert not run(pages, out, SHORTER, shards=shards).spared
    assert contents(out).keys() == {name, *outputs, "manifest.jsonl"}
    assert (out / name).read_bytes() == edited


def test_the_command_says_where_the_new_output_is(tmp_path, capsys):
    pages, out = write_pages(tmp_path / "in", {"a.html": "alpha"}), tmp_path / "out"
    run(pages, out)
    edit(out / "a.md")
    assert main(["batch", str(pages), "--out", str(out), "--profile", "reference"]) == 0
    (beside,) = manifest(out)[0]["outputs"]
    said = capsys.readouterr().err
    assert f"kept: a.md is not as the batch wrote it; the new output is {beside}" in said


def test_the_name_of_a_failed_page_is_no_licence_to_write(tmp_path):
    out = tmp_path / "out"
    (file := tmp_path / "a.html").touch()
    run(file, out)
    (out / "a.md").write_text("Typed in by hand")
    for data in (b" ", page("alpha")):
        file.write_bytes(data)
        run(file, out)
        assert (out / "a.md").read_text() == "Typed in by hand"


def test_a_link_in_place_of_an_output_is_not_written_through(tmp_path):
    pages, out = write_pages(tmp_path / "in", {"a.html": "alpha"}), tmp_path / "out"
    run(pages, out)
    (out / "a.md").symlink_to((out / "a.md").rename(tmp_path / "note.md"))
    run(pages, out, SHORTER)
    assert "It ends here" in (tmp_path / "note.md").read_text()


def test_an_edited_manifest_is_moved_aside(tmp_path):
    pages, out = write_pages(tmp_path / "in", {"a.html": "alpha"}), tmp_path / "out"
    run(pages, out)
    (out / "manifest.jsonl").write_text("My notes")
    (aside,) = run(pages, out).spared
    assert (out / aside).read_text() == "My notes"
    assert manifest(out)[0]["outputs"] == ["a.md"]


def test_a_file_whose_receipt_was_lost_is_still_the_batchs_own(tmp_path, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    pages, out = write_pages(tmp_path / "in", {"a.html": "alpha"}), tmp_path / "out"
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Plan, "record", interrupt)
        run(pages, out)
    assert "It ends here" in (out / "a.md").read_text()
    assert not run(pages, out, SHORTER).spared
    assert "It ends here" not in (out / "a.md").read_text()


def test_a_page_is_redone_when_a_file_in_its_resource_folder_changes(tmp_path):
    pages = write_pages(tmp_path / "in", {"a.html": "alpha", "a_files/site.css": "one"})
    run(pages, tmp_path / "out")
    assert run(pages, tmp_path / "out").reused == 1
    write_pages(pages, {"a_files/site.css": "other"})
    assert run(pages, tmp_path / "out").reused == 0


@pytest.fixture(params=["batch-1", "batch-2"])
def stored(request, tmp_path):
    shutil.copytree(STORED / request.param, tmp_path, dirs_exist_ok=True)
    for file in tmp_path.rglob("*"):
        os.utime(file, (1e9, 1e9))  # git keeps no times
    return tmp_path / "clean"


def test_a_folder_of_an_earlier_version_keeps_its_pages_and_continues(stored, tmp_path):
    before = contents(stored)
    other = write_pages(tmp_path / "other", {"index.html": "gamma"})
    (other / "crawl.warc.gz").write_bytes(by_record([response(9)]))
    assert not run(other, stored).spared
    after = contents(stored)
    assert (after | {"manifest.jsonl": before["manifest.jsonl"]}).items() > before.items()
    summary = run(tmp_path / "saved", stored, SHORTER)
    assert (summary.done, summary.spared) == (5, {})
    assert contents(stored).keys() == after.keys()
    assert len(sharded(stored)) == 4
    assert {name for entry in manifest(stored) for name in entry["outputs"]} < before.keys()


def test_edits_in_a_folder_of_an_earlier_version_are_kept(stored, tmp_path):
    edited = edit(stored / "index.md")
    (stored / "notes.md").write_text("Edited before the last run")
    os.utime(stored / "notes.md", (0, 0))
    assert run(tmp_path / "saved", stored).spared.keys() == {"index.md", "notes.md"}
    assert (stored / "index.md").read_bytes() == edited
    assert (stored / "notes.md").read_text() == "Edited before the last run"
