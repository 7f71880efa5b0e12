import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from packaging.requirements import Requirement

from focused.text.language import detect
from tests.support.process import ROOT

ENGLISH = "Applications for the coming year are open to all qualified students. "


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("学校今年的招生计划已经公布，请考生报名。", "zh"),
        ("本學年度招生簡章已經公佈，歡迎同學報考。", "zh"),
        ("来年度の入学試験の日程が決まりましたので、お知らせします。", "ja"),
        ("내년도 입학시험 일정이 정해졌기에 알려 드립니다.", "ko"),
        (ENGLISH * 2, "en"),
        (f"{ENGLISH}\x00\x85\ufffe\ud800 {ENGLISH}", "en"),
        (ENGLISH * 6 + "南开大学", "en"),
        ("Les inscriptions pour la prochaine année sont ouvertes à tous les étudiants.", "fr"),
        ("应邀来访并作报告的学者有 Alice Brown, Robert Green, Carol White, David Black 等人。", "zh"),
        ("本周放假", None),
        ("Home page", None),
        ("2024 " * 50, None),
        ("", None),
    ],
)
def test_language(text, language):
    assert detect(text) == language


@given(st.text(st.characters()))
def test_any_text_gives_a_two_letter_code_or_none(text):
    assert len(detect(f"{ENGLISH}{text}") or "..") == 2


def test_chinese_is_recognised_where_cld2_is_not_installed():
    code = (
        "import sys; sys.modules['pycld2'] = None; from focused.text.language import detect; "
        f"print(detect({'学校今年的招生计划已经公布，请考生报名。'!a}), detect({ENGLISH * 2!a}))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split() == [
        "zh",
        "None",
    ]


@pytest.mark.parametrize(
    ("system", "machine", "needed"),
    [("linux", "x86_64", True), ("linux", "aarch64", False), ("darwin", "x86_64", False)],
)
def test_cld2_is_required_only_where_it_has_a_wheel(system, machine, needed):
    (line,) = (line for line in (ROOT / "requirements.txt").read_text().splitlines() if "pycld2" in line)
    assert Requirement(line).marker.evaluate({"sys_platform": system, "platform_machine": machine}) == needed
