"""Where prices come from: Yahoo or a data folder. Vendor names and units stop here."""
