"""The MCP server, whose tools are thin wrappers of the engine, and our own client. There is no model in here."""
