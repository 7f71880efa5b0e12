from pathlib import Path

from focused.job.folder import JobFolder
from focused.job.folder.scheduled import named_folder, note_failed_start

MADE_UP = "6487ec79947edab326d6db28a2d86511"


def test_only_a_chosen_jobid_names_the_folder_and_it_stays_among_the_jobs():
    assert named_folder("jobs", MADE_UP) is None
    assert named_folder("jobs", "招生-2026") == Path("jobs/招生-2026")
    assert named_folder("jobs", "../a/b") == Path("jobs/-a-b")
    assert named_folder("jobs", "..") == Path("jobs/job")


def test_a_second_start_of_a_running_job_fails_apart_from_it(tmp_path):
    running = JobFolder(tmp_path / "edu")
    with running.held():
        running.note_state(state="running")
        apart = note_failed_start("already running", running.path, str(tmp_path), MADE_UP)
    assert running.state()["state"] == "running"
    assert [(job.path, job.state()["reason"]) for job in JobFolder.all_in(tmp_path)] == [
        (apart, "already running")
    ]


def test_the_cause_is_recorded_without_its_password(tmp_path):
    folder = note_failed_start("cannot use http://me:hunter2@proxy.test", None, str(tmp_path), MADE_UP)
    assert JobFolder(folder).state()["reason"] == "cannot use http://***@proxy.test"
