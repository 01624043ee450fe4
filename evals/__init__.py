"""Conversations that a model must get right, graded by the books. See docs/evals.md."""
