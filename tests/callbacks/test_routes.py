import pytest

from isgen.dashboard import create_app
from isgen.data import to_csv
from isgen.services import open_services
from isgen.settings import Settings
from isgen.text import file_stem


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    return Settings(home=tmp_path_factory.mktemp("routes"))


@pytest.fixture(scope="module")
def client(settings):
    return create_app(settings).server.test_client()


@pytest.fixture(scope="module")
def services(settings):
    opened = open_services(settings)
    yield opened
    opened.close()


def test_health(client):
    assert client.get("/healthz").status_code == 200


@pytest.mark.parametrize("path", ["/", "/_dash-layout", "/assets/map.js", "/datasets/1.csv", "/_page/pulse"])
def test_every_kind_of_route_is_guarded(client, path):
    assert client.get(path, headers={"Host": "other.invalid"}).status_code == 403


ODD_VALUES = [
    None,
    True,
    -1,
    1e300,
    "",
    "'; --",
    "<b>",
    [],
    [[]],
    {},
    [{"name": {}}],
    [{"name": "min_leaf", "value": []}],
]


@pytest.mark.parametrize("view", ["dataset", "ranking", "parameter", "property"])
def test_odd_values_in_a_question_get_an_answer(client, view):
    fields = (
        "measure",
        "dataset",
        "algorithm",
        "rival",
        "parameter",
        "property",
        "best",
        "constraints",
        "cuts",
        "scheme",
    )
    for value in ODD_VALUES:
        answer = client.post("/_page/experiments/ask", json=dict.fromkeys(fields, value) | {"view": view})
        assert "finding" in answer.json, value


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT NULL",
        "SELECT 1 AS a, 'x' AS a UNION SELECT 'y', NULL",
        "SELECT name, packed FROM dataset LEFT JOIN content USING (content_hash)",
        "SELECT 9e999 AS eid, -1 AS did, 0 AS label",
        "SELECT 'x' AS did, 2 AS \"a.b\" WHERE false",
    ],
)
def test_any_result_can_be_shown(client, sql):
    assert client.post("/_page/experiments/console", json={"sql": sql}).json["evidence"]


def test_a_download_is_the_table_under_its_name(client, services):
    iris = services.datasets.named("iris")
    response = client.get(f"/datasets/{iris.id}.csv")
    assert response.data == to_csv(services.datasets.table(iris.id))
    assert response.headers["Content-Disposition"] == "attachment; filename=iris.csv"


@pytest.mark.parametrize(("ending", "start"), [("arff", b"@relation"), ("parquet", b"par1")])
def test_any_dataset_comes_in_the_other_formats(client, services, ending, start):
    response = client.get(f"/datasets/{services.datasets.named('iris').id}.{ending}")
    assert response.data.lower().startswith(start)
    assert response.headers["Content-Disposition"] == f"attachment; filename=iris.{ending}"


@pytest.mark.parametrize(
    "path", ["/datasets/1.json", "/datasets/1.xls", "/batches/999.zip", "/batches/x.zip"]
)
def test_a_file_that_cannot_exist_is_not_found(client, path):
    response = client.get(path)
    assert (response.status_code, response.mimetype) == (404, "text/plain")


@pytest.mark.parametrize(
    ("order", "cause"),
    [
        ({"gaps": "some"}, "number of datasets"),
        ({"gaps": "3", "within": [[0, 0], [1, 1]]}, "three corners"),
        ({"gaps": "3", "within": [[20, 20], [21, 20], [21, 21]]}, "within reach"),
    ],
)
def test_a_bad_batch_is_refused_with_its_cause(client, services, order, cause):
    assert cause in client.post("/_page/batches", json=order).json["refusal"]
    assert services.gaps.batches() == []


@pytest.mark.parametrize("dataset_id", ["999999", "9" * 30, "-1", "iris"])
def test_an_unknown_download_is_not_found(client, dataset_id):
    response = client.get(f"/datasets/{dataset_id}.csv")
    assert (response.status_code, response.mimetype) == (404, "text/plain")


@pytest.mark.parametrize(
    ("name", "expected"), [('../a"b\r\nX: y', "a_b_X_y.csv"), ("größe", "größe.csv"), ("//", "dataset.csv")]
)
def test_file_names_are_harmless(name, expected):
    assert file_stem(name) + ".csv" == expected


@pytest.mark.parametrize(
    ("order", "cause"),
    [
        ([], "JSON object"),
        ({"target": ["", "1"]}, "both z1 and z2"),
        ({"target": ["nan", "1"]}, "z1 must be a number"),
        ({"target": [0, {}]}, "z2 must be a number"),
        ({"target": [0, 0], "settings": 3}, "by name"),
        ({"target": [0, 0], "settings": {"rows": "1.5"}}, "Rows must be a whole number"),
        ({"target": [0, 0], "settings": {"fewest_labels": "5", "most_labels": "3"}}, "exceed the most"),
        ({"target": [0, 0], "settings": {"method": "magic"}}, "method"),
        ({"target": [0, 0], "settings": {"balance": 1}}, "balance"),
        ({"favour": "KNN", "over": "LDA", "target": ["1", ""]}, "both z1 and z2"),
        ({"favour": "KNN", "over": 3}, "Name two algorithms"),
        ({"favour": "KNN", "over": "Oracle"}, "Oracle"),
        ({"like": 10**30, "match": "position"}, "no such dataset"),
        ({"like": 1, "match": "colour"}, "matched by"),
    ],
)
def test_a_bad_order_is_refused_with_its_cause(client, services, order, cause):
    before = services.generator.jobs()
    assert cause in client.post("/_page/jobs", json=order).json["refusal"]
    assert services.generator.jobs() == before


@pytest.mark.parametrize("target", [None, ["", 1], ["1e999", 0], [0, "north"]])
def test_a_bad_point_has_no_recommendation(client, target):
    assert client.post("/_page/recommendation", json={"target": target}).json == {"advice": None}


def test_a_form_on_another_site_cannot_post(client):
    assert client.post("/_page/jobs", data='{"target": [0, 0]}', content_type="text/plain").status_code == 415
    assert client.post("/_page/jobs/1/cancel").status_code == 415
    assert client.post("/_page/datasets/1/evaluate").status_code == 415


def test_the_pulse_changes_only_with_the_jobs(client, services):
    before = client.get("/_page/pulse").json
    assert client.get("/_page/pulse").json == before
    client.post(
        "/_page/jobs", json={"target": [" −1", "2e-1"], "settings": {"fewest_labels": "8", "rows": ""}}
    )
    request = services.generator.jobs()[0].request
    assert (request.target, request.labels, request.rows) == ((-1, 0.2), (8, 8), None)
    assert client.get("/_page/pulse").json["jobs"] != before["jobs"]
