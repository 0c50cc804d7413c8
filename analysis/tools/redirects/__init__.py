"""Migrations: a map from old URLs to new ones, the server's rules for it, and a check of both."""
