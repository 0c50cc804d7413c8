"""Path depth over time, for any number of archives and crawls."""
