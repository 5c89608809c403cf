"""The MCP server: the client's calls as tools for a model."""
