from dataclasses import replace

import pytest

from isgen.errors import InputError
from isgen.settings import Settings


def each_way(prefix, home, monkeypatch):
    monkeypatch.setenv("ISGEN_URL_PREFIX", prefix)
    return (
        lambda: Settings(home, url_prefix=prefix),
        lambda: replace(Settings(home), url_prefix=prefix),
        Settings.from_environment,
    )


@pytest.mark.parametrize(
    ("given", "prefix"),
    [
        ("", ""),
        ("/", ""),
        ("a/b/", "/a/b"),
        ("//a//./b", "/a/b"),
        ("/user/ada@lab.org/proxy/8050/", "/user/ada@lab.org/proxy/8050"),
        ("/user/ada%20king", "/user/ada%20king"),
    ],
)
def test_a_url_prefix_has_one_form_however_it_is_given(given, prefix, tmp_path, monkeypatch):
    assert [make().url_prefix for make in each_way(given, tmp_path, monkeypatch)] == [prefix] * 3


@pytest.mark.parametrize(
    "given",
    ["/a/../b", "/%2e%2e", "/a?b", "/a#b", "/a b", "/a\\b", "/a'", '/a"', "/<a>", "/a\n", "http://a/b"],
)
def test_a_url_prefix_that_is_no_plain_path_is_refused(given, tmp_path, monkeypatch):
    for make in each_way(given, tmp_path, monkeypatch):
        with pytest.raises(InputError, match="URL prefix must be a plain path"):
            make()
