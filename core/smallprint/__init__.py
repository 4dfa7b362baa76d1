"""Turn a web page into clean content without losing the small print."""

import lazy_loader

# `__init__.pyi` lists the public names, for type checkers and for this loader alike.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
