"""Makes a snapshot from a URL. Extraction never imports this package."""

from smallprint.fetching._fetcher import Fetcher, fetch
