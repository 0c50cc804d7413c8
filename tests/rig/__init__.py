"""Servers, sites and runners for the tests."""
