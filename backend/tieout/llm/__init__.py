"""One small adapter a vendor. The SDKs are imported only when a provider is used."""
