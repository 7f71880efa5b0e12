"""Folders that may only be read."""

import os
from contextlib import contextmanager

NOBODY = 65534


@contextmanager
def read_only(root, but=()):
    """Root may write anywhere, so it becomes another user for the while."""
    paths, is_root = [root, *root.rglob("*")], os.geteuid() == 0
    for path in paths:
        path.chmod(0o777 if path in but else 0o555 if path.is_dir() else 0o444)
    os.seteuid(NOBODY if is_root else os.geteuid())
    try:
        yield
    finally:
        os.seteuid(os.getuid())
        for path in paths:
            path.chmod(0o700)
