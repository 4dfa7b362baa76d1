"""A real scheduler and worker processes, all on loopback."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest

from archives import by_record, page, response
from batches import (
    contents,
    finish,
    has_ended,
    install_plugin,
    manifest,
    quick,
    start,
    wait_until,
    worker_at,
    write_pages,
)
from smallprint import ConfigError, batch

# Even with the dashboard off, each process serves health checks, by default on every interface.
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    def __init__(self, folder, stack):
        self.plugin, self._stack = install_plugin(folder), stack
        file = folder / "scheduler.json"
        self.scheduler = self._launch("scheduler", "--port", "0", "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.workers = [
            self._launch("worker", self.address, "--nthreads", "1", "--no-nanny") for _ in range(2)
        ]

    def _launch(self, role, *words):
        process = subprocess.Popen(
            [sys.executable, "-m", f"distributed.cli.dask_{role}", *LOOPBACK, *words],
            env=os.environ
            | {"PYTHONPATH": str(self.plugin), "DASK_TEMPORARY_DIRECTORY": str(self.plugin)},
            stderr=subprocess.DEVNULL,
        )
        self._stack.callback(process.wait)
        self._stack.callback(process.kill)
        return process

    def start(self, *words):
        return start(self.plugin, *words, "--scheduler", self.address)


@pytest.fixture
def cluster(tmp_path_factory):
    with ExitStack() as stack:
        yield Cluster(tmp_path_factory.mktemp("cluster"), stack)


def write_inputs(folder, markers):
    write_pages(folder, {f"part/{number}.html": number for number in range(6)})
    records = [response(n, page(markers.get(n, n))) for n in range(24)]
    (folder / "crawl.warc.gz").write_bytes(by_record(records))
    return folder


def test_with_a_worker_killed_midway_the_output_equals_the_local_one(cluster, tmp_path):
    gate = tmp_path / "gate"
    pages = write_inputs(tmp_path / "in", {10: f"GATE({gate})", 17: "CRASH"})
    exits = ("--to", "markdown", "--to", "json")
    running = cluster.start(pages, "--out", tmp_path / "cluster", *exits)
    try:
        extractor = worker_at(gate)
        assert extractor.ppid() in [worker.pid for worker in cluster.workers]
        for process in (cluster.scheduler, *cluster.workers):
            sockets = psutil.Process(process.pid).net_connections()
            assert {one.laddr.ip for one in sockets} <= {"127.0.0.1"}
        extractor.parent().kill()
        wait_until(lambda: has_ended(extractor))
    finally:
        gate.touch()
    assert "29 done, 0 held, 1 failed" in finish(running)[1]
    finish(start(cluster.plugin, pages, "--out", tmp_path / "local", "--jobs", 1, *exits))
    assert contents(tmp_path / "cluster") == contents(tmp_path / "local")


def test_fsspec_paths_work_and_a_lost_scheduler_loses_nothing(cluster, tmp_path, monkeypatch):
    gate, out = tmp_path / "gate", tmp_path / "out"
    gate.touch()
    pages = write_inputs(tmp_path / "in", {10: f"GATE({gate})"})
    words = (f"store://{pages}/part", f"store://{pages}/*.warc.gz", "--out", f"store://{out}")
    assert finish(cluster.start(*words))[0] == 0
    assert manifest(out)[0]["input"] == f"store://{pages}/crawl.warc.gz"
    finish(start(cluster.plugin, pages, "--out", tmp_path / "local", "--jobs", 1))
    ignored = {"manifest.jsonl": b""}
    assert contents(out) | ignored == contents(tmp_path / "local") | ignored

    gate.unlink()
    (tmp_path / "gate.reached").unlink()
    (out / "shards/crawl-00002.jsonl").unlink()
    with monkeypatch.context() as patch:
        patch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "5s")
        running = cluster.start(*words)
    try:
        worker_at(gate)
    finally:
        cluster.scheduler.kill()
    status, messages = finish(running)
    assert (status, "the same command continues" in messages) == (1, True)

    gate.touch()
    with ExitStack() as stack:
        (tmp_path / "again").mkdir()
        messages = finish(Cluster(tmp_path / "again", stack).start(*words))[1]
    assert "30 done, 0 held, 0 failed (26 from an earlier run)" in messages
    assert contents(out) | ignored == contents(tmp_path / "local") | ignored


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    pages = write_pages(tmp_path / "in", {"a.html": "alpha"})
    with pytest.raises(ConfigError, match=r"pip install .\.\[dask\]"):
        batch.run(pages, tmp_path / "out", config=quick(), scheduler="tcp://127.0.0.1:8786")
