"""The built-in link resolver."""

import smallprint
from smallprint_links._whatwg import WhatwgResolver


@smallprint.hookimpl
def smallprint_link_resolvers() -> dict[str, type]:
    return {"whatwg": WhatwgResolver}
