import numpy as np
import pytest

from focused.ranking.learn.groups import SIZE, Groups


def test_a_group_is_believed_more_with_each_fetch():
    groups, effects = Groups(doubt=2), []
    for _ in range(3):
        groups.add(np.array([0, 7]), 0.6)
        effects.append(groups.effect[7])
    assert effects == pytest.approx([0.2, 0.3, 0.36])
    assert (groups.effect[0], groups.novelty[7], groups.novelty[8]) == (0, 0.5, 1)


def test_a_faded_group_gives_up_its_slot():
    groups = Groups(doubt=2)
    groups.add(np.array([1]), 1)
    for _ in range(100):
        groups.add(np.array([2]), 1)
    groups.fade(0.05)
    assert groups.effect[1:3] == pytest.approx([0, 5 / 7])


def test_a_full_table_is_saved_in_under_a_megabyte():
    groups, copy = Groups(doubt=2), Groups(doubt=2)
    groups.add(np.arange(SIZE), 0.5)
    copy.load(data := groups.dump())
    assert len(data) < 1_000_000
    assert (copy.effect == groups.effect).all()
