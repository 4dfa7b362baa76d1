"""The built-in exclusion policies, and the scope selector that site rules need."""

import smallprint
from smallprint_exclusion._hidden import Hidden
from smallprint_exclusion._non_prose import NonProse
from smallprint_exclusion._reference import Comments, FlatStructure
from smallprint_exclusion.incomplete import BlockedPage, PartialContent
from smallprint_exclusion.site_rules import SiteRules, SiteScope
from smallprint_exclusion.small_print import SmallPrint


@smallprint.hookimpl
def smallprint_exclusion_policies() -> dict[str, type]:
    return {
        "site-rules": SiteRules,
        "non-prose": NonProse,
        "hidden": Hidden,
        "blocked-page": BlockedPage,
        "partial-content": PartialContent,
        "small-print": SmallPrint,
        "comments": Comments,
        "flat-structure": FlatStructure,
    }


@smallprint.hookimpl
def smallprint_scope_selectors() -> dict[str, type]:
    return {"site-rules": SiteScope}
