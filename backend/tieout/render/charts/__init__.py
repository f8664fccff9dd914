"""Charts. `plot` describes what one shows, and `png` and `svg` draw that description."""
