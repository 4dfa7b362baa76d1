"""Finds disclosures, limitations, corrections, licences and attributions anywhere on a page."""

from smallprint_exclusion.small_print._policy import SmallPrint

__all__ = ["SmallPrint"]
