from pathlib import Path
from types import SimpleNamespace

import psutil

from focused.job.folder.mounts import network_warning

MOUNTS = [("/", "ext4"), ("/nas", "autofs"), ("/nas", "nfs4"), ("/nas/fast", "xfs"), ("/far", "fuse.sshfs")]


def test_the_nearest_mount_decides(monkeypatch, tmp_path):
    mounts = [SimpleNamespace(mountpoint=place, fstype=kind) for place, kind in MOUNTS]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)
    (tmp_path / "link").symlink_to("/far/jobs")
    assert "(nfs4)" in network_warning(Path("/nas/jobs/edu"))
    assert "(fuse.sshfs)" in network_warning(tmp_path / "link/edu")
    assert not network_warning(Path("/nas/fast/edu")) and not network_warning(Path("/nascent"))
