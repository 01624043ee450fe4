"""Importing this registers every tool."""

from agentbot.tools import (
    answer,
    bill,
    customers,
    documents,
    expense,
    help,
    khata,
    members,
    product,
    receive,
    remember,
    report,
    returns,
    skill,
    stock,
    undo,
)

__all__ = [
    "answer", "bill", "customers", "documents", "expense", "help", "khata", "members", "product", "receive",
    "remember", "report", "returns", "skill", "stock", "undo",
]  # fmt: skip
