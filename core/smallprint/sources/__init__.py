"""Where snapshots come from. The public names are exported by `smallprint`."""
