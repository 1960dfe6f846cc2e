"""One self-contained page on how an algorithm does."""

from isgen.services.report.document import Report
from isgen.services.report.findings import Findings
from isgen.services.report.page import report_of

__all__ = ["Findings", "Report", "report_of"]
