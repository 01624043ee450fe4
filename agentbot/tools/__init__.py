"""Importing this registers every tool."""

from agentbot.tools import (  # noqa: F401
    answer,
    bill,
    documents,
    expense,
    help,
    khata,
    members,
    people,
    product,
    receive,
    remember,
    report,
    returns,
    shelves,
    skill,
    stock,
    undo,
)
