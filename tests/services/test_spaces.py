import pytest

from isgen.errors import InputError, NotFoundError
from isgen.generator import Request, search_for
from isgen.services.spaces.published import is_published
from isgen.space.fitting import fit_space
from tests.needs import reference
from tests.space.tables import content, frame, read


def test_spaces_come_back_as_they_were_fitted(services):
    for table, populations in ((frame(), ("ours", "table")), (frame(features="abc"), ("table",))):
        before = services.analysis.version()
        record = services.spaces.fit_file(content(table), "my table")
        space, fit = fit_space(read(table), record.name)
        assert services.analysis.version() != before
        assert services.spaces.get(record.name).fit == fit
        assert tuple(services.analysis.populations(record.name)) == populations
        assert services.analysis.study(record.name, "table").z == pytest.approx(
            space.project(read(table).features)
        )
    assert services.spaces.fit_file(content(frame()), "my table").name == "my-table"
    with pytest.raises(InputError):
        services.spaces.fit_file(content(frame(3)), "tiny")
    assert [record.name for record in services.spaces.list()] == [
        "paper",
        "winners",
        "my-table",
        "my-table-2",
    ]


def test_a_target_is_shown_only_in_its_own_space(services):
    spaces = services.spaces
    assert spaces.fit_file(content(frame()), "paper").name == "paper-2"
    space = spaces.fit_file(content(frame()), "mine").projection
    request = Request.of(target=(9, 9), space="mine", seed=0, max_evals=20, rows=60)
    services.generator.submit(request)
    search = search_for(request, space)
    list(search.steps())
    made = services.generator.keep(search.result())
    assert services.datasets.points(space).missed == {made: (9, 9)}
    assert services.datasets.points().missed == {}
    spaces.remove("mine")
    assert services.generator.jobs()[0].target == (9, 9)
    assert spaces.fit_file(content(frame(30)), "mine").name == "mine-2"


def test_a_study_is_kept_until_the_data_change(services):
    study = services.analysis.study()
    assert services.analysis.study() is study
    assert study.z == pytest.approx(services.datasets.points().z[study.ids - 1])
    services.spaces.fit_file(content(frame()), "mine")
    assert services.analysis.study() is not study


def test_removing_a_space_spares_a_later_one_of_its_name(services):
    spaces = services.spaces
    spaces.fit_file(content(frame()), "mine")
    first = spaces.identity("mine")
    spaces.remove("mine", first)
    with pytest.raises(NotFoundError, match="no space named"):
        spaces.identity("mine")
    with pytest.raises(NotFoundError, match="already been removed"):
        spaces.remove("mine", first)
    spaces.fit_file(content(frame()), "mine")
    with pytest.raises(NotFoundError, match="a newer one has its name"):
        spaces.remove("mine", first)
    assert spaces.identity("mine") != first


def test_the_published_table_is_known_whatever_its_line_endings(services):
    original, identities = reference("published_metadata.csv").read_bytes(), set()
    for copy in (original.rstrip(), b"\xef\xbb\xbf" + original.replace(b"\n", b"\r\n")):
        assert services.spaces.import_published(copy) == 235
        identities.add(identity := services.spaces.identity("published"))
        services.spaces.remove("published", identity)
    assert len(identities) == 2
    assert not is_published(original.replace(b"iris", b"Iris"))
