"""Reads 10-Ks, 10-Qs and 20-Fs: their Items, a search that answers in quotations, and changes in risk factors."""

from tieout.sources.documents.document import Document, Paragraph, Section
from tieout.sources.documents.embeddings import Embedder
from tieout.sources.documents.passages import Passage
from tieout.sources.documents.risks import Reworded, RiskChanges, RiskFactor, compare_risks, risk_factors
from tieout.sources.documents.search import Index

__all__ = [
    "Document",
    "Embedder",
    "Index",
    "Paragraph",
    "Passage",
    "Reworded",
    "RiskChanges",
    "RiskFactor",
    "Section",
    "compare_risks",
    "risk_factors",
]
