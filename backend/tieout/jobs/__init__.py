"""Briefs that are written in the background, in this process or by workers."""
