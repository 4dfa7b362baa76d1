"""What every floor may use: errors, limits, addresses, files and JSON."""

from smallprint.base._errors import (
    ConfigError,
    InputError,
    LimitError,
    PluginError,
    SmallprintError,
    missing_extra,
)
from smallprint.base._files import write_atomically
from smallprint.base._json import dump_json
from smallprint.base._libxml2 import outdated_libxml2
from smallprint.base._limits import Limits
from smallprint.base._markers import hookimpl, hookspec
from smallprint.base._models import ModelLoader
from smallprint.base._patterns import lazy_pattern
from smallprint.base._secrets import clean_address, clean_parameters, remove_secrets, secrets_of
from smallprint.base._urls import (
    IPAddress,
    is_private,
    is_url,
    parse_address,
    parse_ip,
    relative_address,
    web_address,
)
from smallprint.base._version import __version__
