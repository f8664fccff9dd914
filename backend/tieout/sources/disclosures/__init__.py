"""Every number of a filing or an earnings release, found by the words that the company gives it."""
