"""What a page says about itself: title, author, dates, site, language, address and licence."""

from smallprint.metadata._declared import declares_work
from smallprint.metadata._model import Metadata, Source
from smallprint.metadata._products import DeclaredOffer, DeclaredProduct, declared_products
from smallprint.metadata._read import read_metadata, read_title
