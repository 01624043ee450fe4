"""Copies of the books that any later release can restore, on either database."""

from agentbot.backup.history import nightly
from agentbot.backup.restoring import restore
from agentbot.backup.writing import save_backup, write_backup

__all__ = ["nightly", "restore", "save_backup", "write_backup"]
