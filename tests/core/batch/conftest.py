import pytest

from batches import InProcessPool


@pytest.fixture
def in_process(monkeypatch):
    monkeypatch.setattr("smallprint.batch._run.open_pool", InProcessPool)
