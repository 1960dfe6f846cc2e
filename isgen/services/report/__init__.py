"""One self-contained page on how an algorithm does."""

from isgen.services.report.findings import Findings
from isgen.services.report.page import report_html

__all__ = ["Findings", "report_html"]
