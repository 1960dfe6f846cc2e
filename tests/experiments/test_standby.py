from contextlib import closing

from isgen.experiments.standby import Standby


def test_the_spare_takes_the_place_of_a_process_that_was_killed():
    with closing(Standby()) as standby:
        standby.start_spare()
        first = standby.sandbox()
        assert not first.is_running
        standby.start()
        standby.start_spare()
        assert standby.sandbox() is first
        first.close()
        second = standby.sandbox()
        assert second is not first
        assert second.is_running
    assert not second.is_running
