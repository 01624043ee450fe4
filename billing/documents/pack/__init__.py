"""The accountant's pack as files. Holds no Django, so that a child process can run it."""

from billing.documents.pack.figures import Pack
from billing.documents.pack.gstr1_json import render_gstr1
from billing.documents.pack.workbook import render_workbook

__all__ = ["Pack", "render_gstr1", "render_workbook"]
