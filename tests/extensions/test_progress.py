import os
import subprocess
import sys

import pytest

from tests.support.process import ROOT, environment

pty = pytest.importorskip("pty")


def test_the_demo_shows_progress_on_a_terminal_and_ends_with_a_summary(tmp_path):
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [sys.executable, "-m", "focused.demo", tmp_path / "job"],
        cwd=ROOT,
        env=environment(TERM="xterm", COLUMNS="120"),
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
    )
    os.close(theirs)
    shown = b""
    try:
        while chunk := os.read(ours, 65536):
            shown += chunk
    except OSError:  # how Linux says that the other end has closed
        pass
    os.close(ours)
    text = shown.decode()
    assert process.wait() == 0, text
    assert "pages/s" in text and "harvest" in text and "INFO" not in text and "WARNING" not in text
    assert "Best pages:" in text and "/info/admissions/" in text and "serve" in text.splitlines()[-1]
    assert "Behind a pager that a script writes" in text and "An attachment: 分省招生计划" in text
    assert "| 江苏 | 法学 | 628 |" in text
