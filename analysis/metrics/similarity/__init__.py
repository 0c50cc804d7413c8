"""How alike pages are: duplicates, clusters, and the searches that find them."""
