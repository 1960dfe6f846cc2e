"""A document is refused as one, and a table that resembles one is still a table."""

import io
import zipfile

import pytest

from isgen.data import ReadOptions, inspect

LETTER = """Dear Dr Meier,

Thank you for your letter of 3 May. The samples, all 1,200 of them, have arrived
and we will look at them next week. If anything is missing, we will write again;
otherwise, expect our report in June.

Yours sincerely,
Anna Keller
"""


def word_file():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        archive.writestr("word/document.xml", "<document/>")
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (LETTER.encode(), "running text"),
        (LETTER.replace("\n", " ").replace("  ", "\r\n").encode("utf-16"), "running text"),
        (b"Hello.\nThe data will follow soon.\nBye\n", "running text"),
        ("山田様\n\nお手紙ありがとうございます。来週お送りします。\n".encode(), "running text"),
        (b'\n<!DOCTYPE html>\n<html lang="en">\n<p>Sign in, please.</p>\n</html>', "a web page"),
        (b"<table>\n<tr><td>1</td><td>x</td></tr>\n</table>", "a web page"),
        (b'<?xml version="1.0"?>\n<rows a="1" b="2"/>', "XML"),
        (rb"{\rtf1\ansi Dear Anna, hello.}", "a text document"),
        (word_file(), "an office document"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_document_has_nothing_to_correct(content, kind):
    reading = inspect(content)
    assert f"The file is {kind}, not a table" in reading.problem
    assert (reading.format, reading.separator, reading.encoding, reading.columns) == (None, None, None, ())


@pytest.mark.parametrize("separator", [",", ", ", "\t"])
def test_a_ragged_table_of_sentences_is_still_offered_for_correction(separator):
    rows = ["review|class", *["I liked it a lot.|good", "It broke at once.|bad"] * 5, "Well|it works.|good"]
    reading = inspect("\n".join(rows).replace("|", separator).encode())
    assert (reading.format, len(reading.columns)) == ("CSV", 2)
    assert "line 12 has 3 values" in reading.problem


def test_a_table_below_a_letter_or_with_tags_in_its_cells_can_be_read():
    prefaced = b"Here are the data.\n" * 30 + b"a,class\n1,x\n2,y\n"
    assert inspect(prefaced).format == "CSV"
    assert inspect(prefaced, "", ReadOptions(separator=",")).dataset.n_rows == 2
    assert inspect(b"<p>,1,x\n<div>,2,y\n<p>,3,x\n").dataset.n_rows == 3
