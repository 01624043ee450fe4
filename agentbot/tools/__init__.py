"""Importing this registers every tool."""

from agentbot.tools import (  # noqa: F401
    answer,
    bill,
    documents,
    expense,
    help,
    khata,
    members,
    paperwork,
    people,
    product,
    receive,
    remember,
    report,
    returns,
    schedules,
    shelves,
    skill,
    stock,
    undo,
)
