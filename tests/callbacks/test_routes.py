import re
from dataclasses import replace

import pytest

from isgen._support.text import file_stem
from isgen.dashboard import create_app
from isgen.data import to_csv


def test_health(client):
    assert client.get("/healthz").status_code == 200


@pytest.mark.parametrize("path", ["/", "/_dash-layout", "/assets/map.js", "/datasets/1.csv", "/_page/upload"])
def test_every_kind_of_route_is_guarded(client, path):
    assert client.get(path, headers={"Host": "other.invalid"}).status_code == 403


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
    "path", ["/datasets/1.json", "/datasets/1.xls", "/batches/999.zip", "/batches/x.zip", "/series/999.zip"]
)
def test_a_file_that_cannot_exist_is_not_found(client, path):
    response = client.get(path)
    assert (response.status_code, response.mimetype) == (404, "text/plain")


@pytest.mark.parametrize("dataset_id", ["999999", "9" * 30, "-1", "iris"])
def test_an_unknown_download_is_not_found(client, dataset_id):
    response = client.get(f"/datasets/{dataset_id}.csv")
    assert (response.status_code, response.mimetype) == (404, "text/plain")


@pytest.mark.parametrize(
    ("name", "expected"), [('../a"b\r\nX: y', "a_b_X_y.csv"), ("größe", "größe.csv"), ("//", "dataset.csv")]
)
def test_file_names_are_harmless(name, expected):
    assert file_stem(name) + ".csv" == expected


def test_an_upload_is_no_form_that_another_site_could_post(client):
    assert client.post("/_page/upload", data="a,b", content_type="text/plain").status_code == 415


def test_a_prefix_may_be_passed_on_or_stripped(seeded_sqlite):
    client = create_app(replace(seeded_sqlite, url_prefix="lab/isgen/")).server.test_client()
    for start in ("/lab/isgen", ""):
        assert client.get(f"{start}/datasets/1.csv").status_code == 200
        addresses = re.findall(r'(?:src|href)="([^"]+)"', client.get(f"{start}/spaces").text)
        assert len(addresses) > 10
        assert all(address.startswith("/lab/isgen/") for address in addresses)
    assert client.get("/lab/isgen", follow_redirects=True).status_code == 200
