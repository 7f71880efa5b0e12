import pytest

pytest.importorskip("resource", reason="needs Unix")

from benchmarks.chaos import chaos


def test_kills_dropped_connections_and_a_full_disk_change_nothing(tmp_path):
    outcome = chaos(tmp_path, pages=400, kills=4, full_disks=1, seed=1, tmpfs=False)
    assert outcome.problems == []
    assert (outcome.kills, outcome.full_disks, outcome.pages) == (4, 1, 330) and outcome.dropped > 5
