"""Recomputes the books from their journals. It reports and never repairs."""

from billing.audit.report import MAX_PROBLEMS, audit

__all__ = ["MAX_PROBLEMS", "audit"]
