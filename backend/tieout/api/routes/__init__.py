"""The routes. Each parses its input, calls the engine and returns the result."""
