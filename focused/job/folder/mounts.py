"""Tells whether a folder lies on a network file system, where SQLite's locks and shared memory fail."""

from __future__ import annotations

from pathlib import Path

import psutil

_NETWORK_TYPES = frozenset(
    "nfs nfs4 cifs smb3 smbfs afpfs afs webdav davfs 9p ceph ceph-fuse glusterfs lustre gpfs beegfs "  # noqa: SIM905
    "sshfs s3fs ossfs cosfs gcsfuse rclone juicefs".split()
)


def network_warning(folder: Path) -> str | None:
    try:
        mounts = psutil.disk_partitions(all=True)
    except OSError:
        return None
    path = folder.resolve()
    above = [mount for mount in mounts if path.is_relative_to(mount.mountpoint)]
    # Of two mounts in one place, the later hides the earlier.
    mount = max(reversed(above), key=lambda mount: len(mount.mountpoint), default=None)
    if mount is None or mount.fstype.removeprefix("fuse.") not in _NETWORK_TYPES:
        return None
    return (
        f"{folder} is on a network file system ({mount.fstype}), where the job's store can be damaged. "
        "Put JOBDIR on a local disk, or share the job through FOCUSED_STORE."
    )
