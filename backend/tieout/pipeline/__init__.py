"""Planner, orchestrator, MCP client and writer. It reaches data only through the MCP client."""
