"""A small shop with each kind of fault planted, served on loopback."""
