"""The page drops every sentence with a flag or a backtick, so a message must open without one."""

import ast
import re

from tests.needs import ROOT
from tests.sources import source_files

FOR_THE_SHELL = re.compile(r"`|(?<![\w-])--[a-z]")
END_OF_SENTENCE = re.compile(r"(?<=[.?!])\s")
PROSE = re.compile(r"\b[a-z]+ [a-z]+\b")


def texts(node):
    """Each string but docstrings, with a word in the place of whatever an f-string fills in."""
    if isinstance(node, ast.JoinedStr):
        yield node.lineno, "".join(p.value if isinstance(p, ast.Constant) else "it" for p in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.lineno, node.value
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from texts(child)


def opens_for_the_shell(source):
    """The lines of such messages. A bare flag or a pattern is no message."""
    for line, text in texts(ast.parse(source)):
        if PROSE.search(text) and FOR_THE_SHELL.search(END_OF_SENTENCE.split(text)[0]):
            yield line


def test_a_message_names_its_cause_before_any_advice_for_the_shell():
    sample = 'a(f"--rows must be {n}.")\nb("It is gone. See `isgen jobs`.")\nc("Try to run `isgen`.")'
    assert list(opens_for_the_shell(sample)) == [1, 3]
    hits = [
        f"{path.relative_to(ROOT)}:{line}"
        for path in source_files()
        if not path.is_relative_to(ROOT / "isgen" / "cli")
        for line in opens_for_the_shell(path.read_bytes())
    ]
    assert not hits, "\n".join(hits)
