import os
import socket

import pytest

from smallprint.cli import main
from web import Site


@pytest.fixture(autouse=True)
def names(monkeypatch, tmp_path):
    """The only names that resolve, each to its next address. No real resolver is ever asked."""
    table = {"localhost": ["127.0.0.1"], "127.0.0.1": ["127.0.0.1"]}

    def resolve(host, port, *_, **__):
        addresses = table.get(host.decode() if isinstance(host, bytes) else host)
        if not addresses:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        address = addresses.pop(0) if addresses[1:] else addresses[0]
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, port))]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith("SSL_CERT"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    return table


@pytest.fixture
def site():
    with Site() as server:
        yield server


@pytest.fixture
def other():
    """A second server, at a port that nobody typed."""
    with Site() as server:
        yield server


@pytest.fixture
def run(capsys):
    def run(*words):
        return main([str(word) for word in words]), *capsys.readouterr()

    return run


@pytest.fixture
def kept(tmp_path):
    """Lists every file that was written, drafts too."""
    return lambda: sorted(p for p in tmp_path.rglob("*") if p.suffix in (".mhtml", ".tmp"))


@pytest.fixture
def fails(run, kept):
    def fails(*words):
        status, out, err = run(*words)
        assert (status, out, kept()) == (1, "", [])
        assert err.startswith("smallprint: error: cannot fetch ")
        assert err.count("\n") == 1
        return err

    return fails


@pytest.fixture
def limits(tmp_path):
    def limits(**values):
        lines = "".join(f"{name} = {value}\n" for name, value in values.items())
        (tmp_path / "smallprint.toml").write_text(f"[limits]\n{lines}")

    return limits
