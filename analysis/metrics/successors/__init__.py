"""Which page has taken the place of an old URL, for redirect maps, comparisons and tickets."""
