"""The errors that reach a user. Each message names its cause and reads without a traceback."""


class SmallprintError(Exception):
    """The work failed. The command exits with status 1."""


class InputError(SmallprintError):
    """The input is missing, empty, damaged or not a web page."""


class LimitError(SmallprintError):
    """The input passes a configured limit, which the message names."""


class PluginError(SmallprintError):
    """A component raised or broke its contract. The message names it and its package."""


class ConfigError(SmallprintError):
    """The usage or the configuration is wrong. The command exits with status 2."""


def missing_extra(what: str, extra: str) -> ConfigError:
    return ConfigError(
        f"{what} needs the {extra} extra; in smallprint's folder run: pip install '.[{extra}]'"
    )
