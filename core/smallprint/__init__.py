"""Turn a web page into clean content without losing the small print."""

import lazy_loader

from smallprint.result import provide_exits

# `__init__.pyi` lists the public names, for type checkers and for this loader alike.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _installed_exits(options):
    from smallprint.hooks import ExitRegistry, Registry

    return ExitRegistry(Registry(), options)


provide_exits(_installed_exits)
