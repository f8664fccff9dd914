"""From a question to an AnalysisRequest."""
