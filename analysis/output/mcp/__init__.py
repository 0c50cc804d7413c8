"""`crawlgraph mcp`: stored results as tools for an assistant, on the official SDK."""
