"""The crawl as a graph of arrays, and the shapes in which checks report on it."""
