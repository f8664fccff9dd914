"""The reader of English, and the company directory. Words live in the data folder, not in code."""
