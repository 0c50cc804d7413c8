"""Analyses that go beyond one audit: compare, simulate, history and depth."""
