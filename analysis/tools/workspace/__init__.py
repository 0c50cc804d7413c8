"""A folder of crawls, as the explorer and the MCP server work on it."""
