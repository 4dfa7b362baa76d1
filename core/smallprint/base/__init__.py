"""What every floor may use: errors, limits, addresses, files and JSON."""

import pluggy

from smallprint.base._errors import (
    ConfigError,
    InputError,
    LimitError,
    PluginError,
    SmallprintError,
    missing_extra,
)
from smallprint.base._files import dump_json, expand_home, write_atomically
from smallprint.base._limits import Limits, outdated_libxml2
from smallprint.base._models import ModelLoader
from smallprint.base._patterns import lazy_pattern
from smallprint.base._secrets import (
    clean_address,
    clean_parameters,
    conceal_user,
    remove_secrets,
    secrets_of,
)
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

# These lie on the lowest floor because the built-in parsers use them.
hookspec = pluggy.HookspecMarker("smallprint")
hookimpl = pluggy.HookimplMarker("smallprint")
