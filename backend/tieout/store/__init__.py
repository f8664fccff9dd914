"""Keeps runs, reports, the watch list and theses, in SQLite or PostgreSQL. Every call blocks."""
