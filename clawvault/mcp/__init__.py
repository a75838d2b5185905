"""The MCP server: the vault as tools for any agent."""
