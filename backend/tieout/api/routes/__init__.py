"""The routes. Each parses its input, calls the researcher and returns the result."""
