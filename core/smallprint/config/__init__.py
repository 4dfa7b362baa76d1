"""Configuration, the built-in profiles, and strict reading of what users write."""

from smallprint.config._config import (
    DEFAULT_PROFILE,
    BatchSettings,
    Config,
    is_profile,
    naming_files,
    replaces_lxml,
)
from smallprint.config._reading import structure, unstructure
from smallprint.config._typed_text import nearest, read_text, unknown_key
