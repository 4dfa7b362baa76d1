"""Rules that a user writes for one site: a scope, and what to keep or set aside."""

from smallprint_exclusion.site_rules._components import SiteRules, SiteScope

__all__ = ["SiteRules", "SiteScope"]
