"""Reports only format: what they show has been worked out already."""
