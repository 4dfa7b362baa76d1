"""The result, its evidence and its stored form. Few runs need the modules not exported here."""

from smallprint.result._evidence import Evidence
from smallprint.result._result import Live, Result, exits_of
from smallprint.result._values import Chunk, ChunkOptions, Locator, Notice, Offer, SnapshotInfo
