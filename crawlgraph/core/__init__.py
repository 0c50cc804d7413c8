"""What every other package shares: items, URLs, options and limits."""
