"""The models that every layer shares. No I/O."""
