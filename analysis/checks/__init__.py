"""Signals and on-page checks, each raised only for the pages where it matters."""
