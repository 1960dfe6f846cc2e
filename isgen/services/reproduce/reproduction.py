"""Make the repeats that a folder lacks, and write its tables and report."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Literal

from sklearn.utils.parallel import Parallel, delayed

from isgen.services.reproduce.folder import HYPERCUBE, QUESTIONS, REPORT, TABLE_1, Folder
from isgen.services.reproduce.plan import Part, ReproductionPlan
from isgen.services.reproduce.questions import replies
from isgen.services.reproduce.repeat import carry_out
from isgen.services.reproduce.report import report_html
from isgen.services.reproduce.summary import Done, Summary
from isgen.services.reproduce.tables import hypercube_csv, questions_csv, table_1_csv


class Reproduction:
    def __init__(
        self, path: Path, plan: ReproductionPlan, only: Part | Literal["questions"] | None = None
    ) -> None:
        self._asks = only in (None, "questions")
        self._plan = plan
        self._repeats = plan.repeats()
        self._folder = Folder(path, plan)
        asked = [repeat for repeat in self._repeats if only in (None, repeat.part)]
        self.due = [repeat for repeat in asked if self._folder.finished(repeat.name) is None]
        self.resumed = len(asked) - len(self.due)

    def run(self, processes: int, on_repeat: Callable[[str], None]) -> None:
        """Make the repeats that are due, and give ``on_repeat`` each one's name once it is saved."""
        pool = Parallel(processes, return_as="generator_unordered", batch_size=1)
        for finished, table in pool(delayed(carry_out)(repeat) for repeat in self.due):
            self._folder.keep(finished, table)
            on_repeat(finished.name)

    def summary(self) -> Summary:
        """Summarise each part that the folder holds in full, whichever run made it."""
        asks = self._asks or (self._folder.path / QUESTIONS).exists()
        summary = Summary.of(self._plan, self._whole("trials"), self._whole("hypercube"))
        return replace(summary, questions=replies() if asks else [])

    def write(self, summary: Summary) -> list[Path]:
        contents = {REPORT: report_html(summary).encode()}
        if summary.table:
            contents[TABLE_1] = table_1_csv(summary)
        if summary.hypercube:
            contents[HYPERCUBE] = hypercube_csv(summary)
        if summary.questions:
            contents[QUESTIONS] = questions_csv(summary)
        return [self._folder.write(name, content) for name, content in contents.items()]

    def _whole(self, part: Part) -> Done:
        repeats = [repeat for repeat in self._repeats if repeat.part == part]
        done = [(repeat, finished) for repeat in repeats if (finished := self._folder.finished(repeat.name))]
        return done if len(done) == len(repeats) else []
