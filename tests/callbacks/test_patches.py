import pytest

from isgen.callbacks.map.jobs import list_update


@pytest.mark.parametrize(("shown", "wanted"), [("", "ba"), ("cba", "dcXa"), ("cba", "b"), ("ba", "ba")])
def test_a_patch_turns_the_shown_list_into_the_wanted_one(shown, wanted):
    page, drawn = list(shown), []
    patch = list_update(list(shown), {key: key for key in wanted}, str)
    for step in patch.to_plotly_json()["operations"]:
        if step["operation"] == "Delete":
            del page[step["location"][0]]
        else:
            page.insert(step["params"]["index"], step["params"]["value"])
            drawn.append(step["params"]["value"])
    assert page == list(wanted)
    assert set(drawn) == set(wanted) - set(shown)


@pytest.mark.parametrize("shown", [None, "a", [["a"]]])
def test_anything_but_a_list_of_keys_gets_the_whole_list(shown):
    assert list_update(shown, {"a": 1}, str) == ["1"]
