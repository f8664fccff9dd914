"""The one evaluator, the bundles of queries that the tools offer, and the pure maths that they call."""
