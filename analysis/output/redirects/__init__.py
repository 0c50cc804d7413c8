"""The files and the words of the `redirects` commands."""
