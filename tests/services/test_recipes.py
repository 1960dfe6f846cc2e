import numpy as np
import pytest

from isgen.data import content_hash
from isgen.errors import NotFoundError
from isgen.generator import Request, search_for
from isgen.services.experiments.algorithms import Algorithms
from isgen.services.jobs.runner import Runner


def test_the_follow_up_job_studies_the_stored_model(services, monkeypatch):
    monkeypatch.setattr(Algorithms, "map_setups", lambda self: [])
    generated = search_for(Request.of(target=(0, 0), rows=60, max_evals=20, seed=0)).run()
    dataset_id = services.generator.keep(generated)
    record, version = services.datasets.get(dataset_id), services.results.version()
    assert record.generation.study is None
    assert content_hash(services.recipes.get(dataset_id).rebuild()) == record.content_hash

    Runner(services.database, "w").run_queued()
    study = services.datasets.get(dataset_id).generation.study
    assert services.results.version() != version
    assert study.bayes_error == generated.recipe.bayes_error()
    np.testing.assert_allclose(study.fresh, generated.recipe.fresh_positions())
    assert study.drift == pytest.approx(np.median(np.hypot(*(np.array(study.fresh) - record.z).T)))

    services.datasets.remove(dataset_id)
    with pytest.raises(NotFoundError):
        services.recipes.text(dataset_id)
