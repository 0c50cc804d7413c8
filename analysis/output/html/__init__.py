"""Pages that open offline: one file each, in one design."""
