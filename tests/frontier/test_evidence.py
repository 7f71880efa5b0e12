from focused.frontier.answers import Kind
from focused.frontier.evidence import Evidence, Seen


def test_pages_from_before_a_ban_do_not_make_its_notice_look_like_one_of_many_pages():
    earlier = [Seen(key, Kind.PAGE, f"article {key}", True, True, is_real=True) for key in (1, 2)]
    evidence = Evidence([*earlier, Seen(3, Kind.PAGE, "notice", True, True)])
    assert not evidence.is_varied()
    for key in (4, 5):
        evidence.add(Seen(key, Kind.PAGE, f"short page {key}", True, True))
    assert evidence.is_varied()


def test_the_latest_list_is_the_first_witness_and_the_home_page_the_last():
    evidence = Evidence()
    for key in range(10):
        evidence.add_witness(key, now=key, is_list=key < 3)
    assert evidence.recent_witnesses() == [2, 9, 8, 7, 0]
