"""Finds what a page that sells one product asks for it, and whether it can be bought."""

from smallprint_markup.offer._reader import OfferReader

__all__ = ["OfferReader"]
