"""The work of the company tools: statements, valuation, estimates, filings, news, moves and macro."""
