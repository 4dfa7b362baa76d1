"""The result, its evidence and its stored form. Few runs need the modules not exported here."""

from smallprint.result._chunks import Chunk, ChunkOptions, Locator
from smallprint.result._evidence import Evidence
from smallprint.result._fields import Live, Notice, SnapshotInfo
from smallprint.result._offer import Offer
from smallprint.result._result import Result, exits_of, provide_exits
