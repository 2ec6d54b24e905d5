"""Put a build into its folder, without harming any file that a build did not make."""

import shutil
from hashlib import sha256
from pathlib import Path

from publish import PublishError

#: Lists the fingerprint and name of each file that was built.
RECORD = ".built"


def check_folder(folder: Path) -> None:
    """Refuse a folder that is in use for something else."""
    occupied = folder.is_file() or any(folder.glob("*"))
    if occupied and not (folder / RECORD).exists():
        raise PublishError(f"{folder} holds something else. Name a new or empty folder.")


def deliver(built: Path, folder: Path) -> None:
    """Replace the last build with this one. Files that were added or edited since are kept."""
    check_folder(folder)
    record, new, present = folder / RECORD, _fingerprints(built), _fingerprints(folder)
    old = record.read_text(encoding="utf-8").splitlines() if record.exists() else []
    ours = {name for name, line in present.items() if line in old}
    if in_the_way := sorted(new.keys() & present.keys() - ours):
        raise PublishError(
            f"It would overwrite files in {folder} that were edited or put there by hand: "
            f"{', '.join(in_the_way)}. Move them, or name another folder."
        )
    folder.mkdir(parents=True, exist_ok=True)
    # Both builds are listed until the copy is complete, so that an interrupted one can be rerun.
    record.write_text("\n".join([*old, *new.values()]), encoding="utf-8")
    for name in ours:
        (folder / name).unlink()
    shutil.copytree(built, folder, dirs_exist_ok=True)
    record.write_text("\n".join(new.values()), encoding="utf-8")


def _fingerprints(folder: Path) -> dict[str, str]:
    """Give each file's line in the record, by its name."""
    files = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*"))}
    return {
        name: f"{sha256(path.read_bytes()).hexdigest()}  {name}"
        for name, path in files.items()
        if path.is_file()
    }
