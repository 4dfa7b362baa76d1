"""The built-in exclusion policies."""

import smallprint
from smallprint_exclusion._hidden import Hidden
from smallprint_exclusion._non_prose import NonProse
from smallprint_exclusion._reference import Comments, FlatStructure
from smallprint_exclusion.small_print import SmallPrint


@smallprint.hookimpl
def smallprint_exclusion_policies() -> dict[str, type]:
    return {
        "non-prose": NonProse,
        "hidden": Hidden,
        "small-print": SmallPrint,
        "comments": Comments,
        "flat-structure": FlatStructure,
    }
