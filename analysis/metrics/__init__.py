"""Measures of the graph, such as rank, depth and similarity. They pass no judgement."""
