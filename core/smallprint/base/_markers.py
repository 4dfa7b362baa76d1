"""pluggy's markers. They lie on the lowest floor because the built-in parsers use them."""

import pluggy

hookspec = pluggy.HookspecMarker("smallprint")
hookimpl = pluggy.HookimplMarker("smallprint")
