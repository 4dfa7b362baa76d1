"""Where snapshots come from. `warc` needs an extra, so it is imported by itself."""

from smallprint.sources._compression import peek
from smallprint.sources._contents import MISSING_HEADER
from smallprint.sources._saved import holds_resources, resources_of
from smallprint.sources._snapshot import (
    Snapshot,
    add_resources,
    is_encoding,
    read_within,
    snapshot_of,
)
from smallprint.sources._sniff import (
    HEAD,
    HTML_TYPES,
    image_type,
    is_mhtml,
    is_warc,
    starts_like_html,
)
