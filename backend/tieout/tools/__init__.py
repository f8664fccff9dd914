"""The MCP server: the evaluator, the task tools and the charts. There is no model in here."""
