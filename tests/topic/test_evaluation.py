from focused.topic.evaluation import Quality, quality, suggest_threshold

MARKED = [(0.9, True), (0.8, True), (0.7, True), (0.6, False), (0.55, False), (0.1, False)]


def test_precision_and_recall_go_by_the_threshold():
    assert quality(MARKED, 0.5) == Quality(0.5, 0.6, 1.0)
    assert quality(MARKED, 0.85) == Quality(0.85, 1.0, 1 / 3)
    assert quality(MARKED[3:], 0.85) == Quality(0.85, None, None)


def test_the_suggested_threshold_lies_in_the_gap_unless_the_present_one_does():
    assert suggest_threshold(MARKED, 0.5) == Quality(0.66, 1.0, 1.0)
    assert suggest_threshold(MARKED, 0.615).threshold == 0.615
    assert suggest_threshold(MARKED[1:], 0.5) is None
