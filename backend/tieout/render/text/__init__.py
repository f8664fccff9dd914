"""Templates that turn facts into text. The checker reads the result like anyone else's."""
