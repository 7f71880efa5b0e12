"""Takes a job back to a checkpoint. What that replaces becomes a checkpoint itself, so nothing is lost."""

from __future__ import annotations

import contextlib
import shutil
from dataclasses import dataclass
from pathlib import Path

from focused.archive import cdxj
from focused.archive.archives import WARC, Archive, archives_in
from focused.errors import InputError
from focused.files import copy_start, flush_to_disk, size_of
from focused.job.folder import JobFolder
from focused.job.folder.checkpoints import DESCRIPTION, REPLACED, SHARED_JOB, Checkpoint, Checkpoints, Piece
from focused.job.folder.writers import ARCHIVES, CRAWL_LOG
from focused.store import StoreError, backup

# Both would remember pages from after the checkpoint, and both rebuild themselves from the store.
_SEARCH_INDEX, _DELTAFETCH = "index", "deltafetch"


@dataclass(frozen=True)
class Restored:
    checkpoint: Checkpoint
    replaced: Path
    can_undo: bool  # false if the store that was replaced cannot be read
    warnings: list[str]


def restore(folder: JobFolder, name: str | None = None) -> Restored:
    """Without a name, the latest sound checkpoint. Whatever needs room is done before anything is moved."""
    if folder.shared:
        raise InputError(SHARED_JOB, folder.path)
    checkpoints = Checkpoints(folder)
    candidates = _candidates(folder, checkpoints.all(), name)
    folder.hold()
    try:
        with checkpoints.draft() as draft:
            warnings: list[str] = []
            checkpoint = _first_sound(candidates, draft / folder.store_path.name, warnings)
            staying = _gather(folder, checkpoints, checkpoint, draft, warnings)
            replaced = checkpoints.new_path(REPLACED)
            can_undo = _set_aside(folder, checkpoints, replaced, staying)
            _put_in_place(folder, checkpoint, draft)
    except OSError as error:
        raise InputError(f"the checkpoint cannot be restored: {error.strerror}", folder.path) from None
    finally:
        folder.release()
    return Restored(checkpoint, replaced, can_undo, warnings)


def _candidates(folder: JobFolder, known: list[Checkpoint], name: str | None) -> list[Checkpoint]:
    """Those to try, the best first."""
    if not known:
        raise InputError("there is no checkpoint here; scrapy checkpoint JOB takes one", folder.path)
    if name is None:
        fitting = [each for each in known if each.kind != REPLACED]
    else:
        fitting = [each for each in known if each.name == Path(name).name]
    if not fitting:
        problem = f"there is no checkpoint {name!r}" if name else "a checkpoint must be named"
        raise InputError(f"{problem}; choose from {', '.join(each.name for each in known)}", folder.path)
    return fitting[::-1]


def _first_sound(candidates: list[Checkpoint], copy: Path, warnings: list[str]) -> Checkpoint:
    for checkpoint in candidates:
        try:
            backup.check_store(checkpoint.path / copy.name)
            backup.read_contents(checkpoint.path / copy.name, "")  # An empty file is sound, but no store.
        except StoreError as error:
            warnings.append(f"checkpoint {checkpoint.name} is damaged ({error})")
        else:
            shutil.copyfile(checkpoint.path / copy.name, copy)
            flush_to_disk(copy)
            return checkpoint
    raise InputError("; ".join(warnings))


def _gather(
    folder: JobFolder, checkpoints: Checkpoints, checkpoint: Checkpoint, draft: Path, warnings: list[str]
) -> set[Path]:
    """Copy into `draft` the pieces that are not in place as they were. Returns the files that are."""
    staying = set()
    places = [folder.path, *sorted(checkpoints.path.glob(f"*-{REPLACED}*"))]
    for piece in checkpoint.pieces:
        source = next((place for place in places if piece.is_in(place)), None)
        if source is None:
            warnings.append(f"{piece.name} is not here as it was at the checkpoint, and is left out")
        elif source == folder.path and size_of(source / piece.name) == piece.length:
            staying.add(source / piece.name)
        else:
            _copy(piece, source, draft)
    return staying


def _copy(piece: Piece, source: Path, draft: Path) -> None:
    (draft / piece.name).parent.mkdir(exist_ok=True)
    copy_start(source / piece.name, draft / piece.name, piece.length)
    if piece.name.endswith(WARC):
        name = Path(piece.name).name.removesuffix(WARC)
        if index := Archive(source / ARCHIVES, name).any_index:
            cdxj.write_sorted(index, Archive(draft / ARCHIVES, name).index, piece.length)


def _set_aside(folder: JobFolder, checkpoints: Checkpoints, place: Path, staying: set[Path]) -> bool:
    """The store goes first and comes back last, so no store ever sees the files of another."""
    place.mkdir()
    _move(backup.store_files(folder.store_path), folder.path, place)
    try:
        checkpoints.describe(place, REPLACED)
        can_undo = True
    except (StoreError, OSError):
        can_undo = False
    leaving = [path for path in (folder.path / CRAWL_LOG, folder.path / _DELTAFETCH) if path.exists()]
    for archive in archives_in(folder.path / ARCHIVES):
        leaving += [] if archive.path in staying else archive.files
    _move([path for path in leaving if path not in staying], folder.path, place)
    return can_undo


def _put_in_place(folder: JobFolder, checkpoint: Checkpoint, draft: Path) -> None:
    with contextlib.suppress(FileNotFoundError):
        shutil.rmtree(folder.path / _SEARCH_INDEX)
    _move(list(draft.glob("*/*")), draft, folder.path)
    _move([draft / folder.store_path.name], draft, folder.path)
    for name in DESCRIPTION:
        with contextlib.suppress(FileNotFoundError):
            shutil.copyfile(checkpoint.path / name, folder.path / name)
    folder.note_state(state="stopped", reason=f"restored from checkpoint {checkpoint.name}")


def _move(paths: list[Path], old_root: Path, new_root: Path) -> None:
    for path in paths:
        target = new_root / path.relative_to(old_root)
        target.parent.mkdir(exist_ok=True)
        shutil.move(path, target)  # not a rename, as archives/ may be a link to another disk
