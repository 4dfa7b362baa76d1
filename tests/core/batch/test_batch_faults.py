"""Real signals, dead workers and full disks."""

import os
import resource
import shutil
import signal
import subprocess
import sys

import psutil
import pytest

from archives import by_record, page, response
from batches import (
    contents,
    finish,
    has_ended,
    install_plugin,
    manifest,
    sharded,
    start,
    wait_until,
    worker_at,
    write_pages,
)


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    return install_plugin(tmp_path_factory.mktemp("plugin"))


def write_inputs(folder, marker):
    """Loose pages, then an archive with `marker` in the middle of its third shard."""
    write_pages(folder, {f"{number:02}.html": number for number in range(12)})
    records = [response(n, page(marker if n == 10 else n)) for n in range(20)]
    (folder / "crawl.warc.gz").write_bytes(by_record(records))
    return folder


def test_a_page_that_raises_crashes_or_hangs_costs_only_itself(plugin, tmp_path):
    gate = tmp_path / "gate"
    markers = ["calm", "RAISE", "CRASH", f"HANG GATE({gate})", "CHATTER", "THREADS"]
    pages = write_pages(tmp_path / "in", {f"{n}.html": one for n, one in enumerate(markers)})
    records = [response(n, page(one)) for n, one in enumerate(["calm", *markers[2:5]])]
    (pages / "crawl.warc.gz").write_bytes(by_record(records))
    out = tmp_path / "out"
    words = (pages, "--out", out, "--jobs", 2, "--timeout", 2, "--to", "shout")
    status, messages = finish(start(plugin, *words))
    assert status == 1
    assert "4 done, 0 held, 6 failed" in messages
    blamed = "exclusion policy 'trouble' of package trouble failed: ValueError:"
    lost = ["its worker died (signal 9)", "it took over 2 seconds (batch.timeout)"]
    assert [entry["reason"] for entry in manifest(out)] == [
        *(None, f"{blamed} this page is cursed", *lost, None, f"{blamed} 1"),
        *(None, *lost, None),
    ]
    assert "SAYS CALM" in (out / "0.shout.txt").read_text()
    assert [line["url"][-1] for line in sharded(out)] == ["0", "3"]

    gate.touch()
    assert "6 done, 0 held, 4 failed" in finish(start(plugin, *words))[1]
    assert [line["url"][-1] for line in sharded(out)] == ["0", "2", "3"]


def test_a_killed_worker_costs_nothing_and_a_second_batch_is_turned_away(plugin, tmp_path):
    gate, out = tmp_path / "gate", tmp_path / "out"
    pages = write_inputs(tmp_path / "in", f"GATE({gate})")
    running = start(plugin, pages, "--out", out, "--jobs", 1)
    try:
        worker_at(gate).kill()
        status, messages = finish(start(plugin, pages, "--out", out))
    finally:
        gate.touch()
    assert (status, "another batch is writing" in messages) == (1, True)
    assert finish(running)[0] == 0
    assert [line["url"] for line in sharded(out)] == [f"https://example.org/{n}" for n in range(20)]
    assert not [name for name in contents(out) if name.startswith(".")]


@pytest.mark.parametrize("stop", ["ctrl-c", "kill -9"])
def test_a_stopped_batch_leaves_no_worker_and_continues(stop, plugin, tmp_path):
    gate, out = tmp_path / "gate", tmp_path / "out"
    hang = "HANG" if sys.platform == "linux" else ""
    pages = write_inputs(tmp_path / "in", f"{hang} GATE({gate})")
    heed_ctrl_c = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    running = start(plugin, pages, "--out", out, "--jobs", 2, preexec_fn=heed_ctrl_c)
    try:
        worker_at(gate)
        workers = psutil.Process(running.pid).children()
    finally:
        os.killpg(running.pid, signal.SIGINT if stop == "ctrl-c" else signal.SIGKILL)
    status, messages = finish(running)
    if stop == "ctrl-c":
        assert (status, "the same command continues" in messages) == (130, True)
    wait_until(lambda: all(map(has_ended, workers)))
    left = {name: data for name, data in contents(out).items() if not name.startswith(".")}
    assert "manifest.jsonl" not in left

    gate.touch()
    status, messages = finish(start(plugin, pages, "--out", out, "--jobs", 1))
    assert (status, "from an earlier run" in messages) == (0, True)
    finish(start(plugin, pages, "--out", tmp_path / "fresh", "--jobs", 1))
    assert contents(out) == contents(tmp_path / "fresh")
    assert left.items() <= contents(out).items()


def test_a_write_that_is_refused_stops_the_batch_and_leaves_no_half_file(plugin, tmp_path):
    pages = write_pages(tmp_path / "in", {"a.html": "alpha", "b.html": "long " * 100_000})
    out = tmp_path / "out"
    words = (pages, "--out", out, "--jobs", 1)
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))  # noqa: E731
    status, messages = finish(start(plugin, *words, preexec_fn=limit))
    assert (status, f"cannot write {out}/b.md" in messages) == (1, True)
    assert contents(out).keys() == {"a.md"}
    assert "2 done, 0 held, 0 failed (1 from an earlier run)" in finish(start(plugin, *words))[1]


# Runs the batch on a small disk of its own, then again with more room, and copies out the result.
SMALL_DISK = """
disk=$1 size=$2; shift 2
mount -t tmpfs -o size=$size tmpfs "$disk" || exit 77
"$@"; echo "status $?" >&2
cp -r "$disk" "$disk-full"
mount -o remount,size=50m "$disk" && "$@" && cp -r "$disk" "$disk-mended"
"""


@pytest.mark.parametrize("size", ["16k", "400k"])
def test_a_full_disk_stops_the_batch_and_it_continues(size, plugin, tmp_path):
    private = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*private, "true"]).returncode:
        pytest.skip("needs a private mount namespace")
    markers = {f"{n}.html": f"word{n} " * 15_000 for n in range(6)}
    pages, disk = write_pages(tmp_path / "in", markers), tmp_path / "disk"
    disk.mkdir()
    prefix = [*private, "sh", "-c", SMALL_DISK, "sh", disk, size]
    status, messages = finish(start(plugin, pages, "--out", disk, "--jobs", 1, prefix=prefix))
    if status == 77:
        pytest.skip("cannot mount a small disk")
    assert status == 0, messages
    assert "the same command continues\nstatus 1" in messages
    mended = contents(tmp_path / "disk-mended")
    assert [mended[f"{n}.md"].count(b"word") for n in range(6)] == [15_000] * 6
    assert len(mended) == 7
    for name, data in contents(tmp_path / "disk-full").items():
        assert "state.sqlite" in name or data == mended[name]
