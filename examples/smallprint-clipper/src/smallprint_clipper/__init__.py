"""Components for keeping an article: find it, drop its promotions, and save it as clean HTML."""

import smallprint
from smallprint_clipper._html import HtmlExit
from smallprint_clipper._marked import MarkedBody, NoContent
from smallprint_clipper._untracked import Untracked

__all__ = ["HtmlExit", "MarkedBody", "NoContent", "Untracked"]


@smallprint.hookimpl
def smallprint_scope_selectors() -> dict[str, type]:
    return {"marked-body": MarkedBody}


@smallprint.hookimpl
def smallprint_exclusion_policies() -> dict[str, type]:
    return {"nocontent": NoContent}


@smallprint.hookimpl
def smallprint_link_resolvers() -> dict[str, type]:
    return {"untracked": Untracked}


@smallprint.hookimpl
def smallprint_exits() -> dict[str, type]:
    return {"html": HtmlExit}
