import io
import sys

from isgen._support import console


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_terminal_gets_a_bar_that_is_wiped_at_the_end(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setattr(console, "_QUIET_SECONDS", 0)
    with console.progress_bar(4, "Mine") as advance:
        advance("iris")
    assert terminal.getvalue().startswith("\rMine:   0%|")
    assert terminal.getvalue().endswith(" \r")


def test_a_log_gets_a_line_for_each_tenth_of_long_work(capsys):
    for total in (10, 40):
        with console.progress_bar(total, "Mine") as advance:
            for _ in range(total):
                advance("iris")
    assert capsys.readouterr().err.splitlines() == [f"Mine: {share}%" for share in range(10, 101, 10)]


def test_a_summary_keeps_users_text_as_text():
    html = console.summary_html("a<b", [("name", "error"), ("<i>", 0.12345)], ["x & y"])
    assert html == (
        "<p><b>a&lt;b</b></p><table><tr><th>name</th><th>error</th></tr>"
        "<tr><td>&lt;i&gt;</td><td>0.123</td></tr></table><ul><li>x &amp; y</li></ul>"
    )
