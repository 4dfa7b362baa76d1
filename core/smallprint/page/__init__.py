"""The flat, read-only view of a parsed page. Its public names are exported by `smallprint`."""
