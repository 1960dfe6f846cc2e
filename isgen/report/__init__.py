"""One self-contained page on how an algorithm does."""

from isgen.report.document import Report
from isgen.report.findings import Findings
from isgen.report.page import report_of

__all__ = ["Findings", "Report", "report_of"]
