"""The read-back: parses what the exits wrote, and compares its visible text with the Document's."""

from smallprint.verification._compare import Difference, verify
