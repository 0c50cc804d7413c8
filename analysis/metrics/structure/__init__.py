"""The shape of the link graph."""
