"""One self-contained page on how an algorithm does."""

from isgen.reporting.document import Report
from isgen.reporting.findings import Findings
from isgen.reporting.page import report_of

__all__ = ["Findings", "Report", "report_of"]
