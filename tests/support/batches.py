"""Runs batches as a user would, with a plugin that misbehaves when a page tells it to."""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import Future
from contextlib import suppress

import attrs
import psutil

from archives import page
from smallprint import Config, batch
from smallprint.batch._tasks import Runner

PLUGIN = """
import ctypes, os, re, signal, time
from pathlib import Path

import attrs
import smallprint


@attrs.frozen
class Trouble:
    def decide(self, page, scope):
        text = " ".join(filter(None, page.atoms.texts))
        if "RAISE" in text:
            raise ValueError("this page is cursed")
        if "CRASH" in text:
            os.kill(os.getpid(), signal.SIGKILL)
        if "CHATTER" in text:
            print("chatter", flush=True)
        if "THREADS" in text:
            raise ValueError(os.environ["OPENBLAS_NUM_THREADS"])
        if gate := re.search(r"GATE\\((.*?)\\)", text):
            Path(gate[1] + ".draft").write_text(str(os.getpid()))
            Path(gate[1] + ".draft").replace(gate[1] + ".reached")
            while not Path(gate[1]).exists():
                if "HANG" in text:
                    ctypes.PyDLL(None).sleep(300)  # in C, holding the interpreter's lock
                time.sleep(0.02)
        return ()


@attrs.frozen
class Shout:
    def render(self, result):
        return result.text.upper()


@smallprint.hookimpl
def smallprint_exclusion_policies():
    return {"trouble": Trouble}


@smallprint.hookimpl
def smallprint_exits():
    return {"shout": Shout}
"""
STORE = """
from fsspec.implementations.local import LocalFileSystem


class Store(LocalFileSystem):
    protocol = "store"

    @classmethod
    def _strip_protocol(cls, path):
        return super()._strip_protocol(path.removeprefix("store://"))
"""
ENTRY_POINTS = "[smallprint]\ntrouble = trouble\n[fsspec.specs]\nstore = trouble_store.Store\n"


def install_plugin(folder):
    """Makes `folder` hold an installed package, and a configuration that uses it."""
    (folder / "trouble.py").write_text(PLUGIN)
    (folder / "trouble_store.py").write_text(STORE)
    about = folder / "trouble-1.0.dist-info"
    about.mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: trouble\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text(ENTRY_POINTS)
    (folder / "trouble.toml").write_text(
        'extends = "reference"\nexclusion_policies = ["trouble"]\n[batch]\nshard_pages = 4\n'
    )
    return folder


def quick(**changes):
    """The reference profile loads no model, so its workers start sooner."""
    return Config.load("reference").override(**changes)


def run(inputs, out, config=None, **settings):
    config = config or quick()
    config = attrs.evolve(config, batch=attrs.evolve(config.batch, **{"jobs": 1} | settings))
    return batch.run(inputs, out, config=config)


class InProcessPool:
    """For tests of what is planned and written, which need no worker's start-up time."""

    slots = 1

    def __init__(self, job):
        self.runner = Runner(job, lambda page: None)

    def submit(self, method, items):
        future = Future()
        future.set_result([method(self.runner, item) for item in items])
        return future

    def close(self):
        pass


def write_pages(folder, markers):
    for name, marker in markers.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(page(marker))
    return folder


def start(plugin, *words, prefix=(), **options):
    command = [sys.executable, "-m", "smallprint", "batch", "--config", plugin / "trouble.toml"]
    return subprocess.Popen(
        [*prefix, *map(str, [*command, *words])],
        env=os.environ | {"PYTHONPATH": str(plugin)},
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        **options,
    )


def finish(process):
    """The exit status and the messages."""
    try:
        messages = process.communicate(timeout=180)[1]
    finally:
        process.kill()
    assert "Traceback" not in messages, messages
    return process.returncode, messages


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def worker_at(gate):
    """The worker, once it has reached the page that waits for this file."""
    reached = gate.with_name(f"{gate.name}.reached")
    wait_until(reached.exists)
    worker = psutil.Process(int(reached.read_text()))
    reached.unlink()
    return worker


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


def lines(file):
    return [json.loads(line) for line in file.read_bytes().splitlines()]


def manifest(out):
    return lines(out / "manifest.jsonl")


def sharded(out):
    return [line for shard in sorted(out.glob("shards/**/*.jsonl")) for line in lines(shard)]


def contents(out):
    """Every file but the record of what is finished, whose bytes depend on the order of work."""
    files = (file for file in out.rglob("*") if file.is_file() and file.name != "state.sqlite")
    return {file.relative_to(out).as_posix(): file.read_bytes() for file in files}
