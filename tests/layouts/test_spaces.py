from isgen.features.registry import ALL_FEATURES
from isgen.layouts.spaces import space_detail, space_list
from isgen.services import open_services
from isgen.space.fitting import FitOptions
from tests.layouts.test_states import sent


def test_a_space_counts_the_features_that_it_kept(seeded_sqlite):
    with open_services(seeded_sqlite) as services:
        space = services.spaces.fit_database("five", features=ALL_FEATURES, options=FitOptions(select=5))
    assert " 5 features" in sent(space_list([space], published=False, shown="five", on_map="paper"))
    tiles = next(part for part in space_detail(space, None) if getattr(part, "className", "") == "tiles")
    assert {tile.children[1]: tile.children[0].children for tile in tiles.children[:2]}["Features"] == "5"
