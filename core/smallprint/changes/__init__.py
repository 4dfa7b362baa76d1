"""What changed between two snapshots of a page."""

from smallprint.changes._diff import Diff, compare
from smallprint.changes._model import Change, Version
