"""Following companies over time: theses, the watchlist, and what changed between two briefs."""
