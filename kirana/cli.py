"""The `kirana` command, and `manage.py`."""

import io
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # an ASCII terminal has no ₹
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kirana.settings")
    try:
        # Django would hide a bad setting behind "Unknown command".
        __import__(os.environ["DJANGO_SETTINGS_MODULE"])
    except (ImproperlyConfigured, OSError, ValueError) as error:
        sys.exit(f"Kirana cannot start with these settings: {error}")
    execute_from_command_line(sys.argv if sys.argv[1:] else [sys.argv[0], "up"])
