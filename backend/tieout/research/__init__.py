"""Takes a question to a checked report: answers, briefs and tracking. It reaches data only through the MCP client."""
