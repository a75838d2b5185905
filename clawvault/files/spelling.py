"""Folder names as a vault spells them."""

import os
from pathlib import Path

from clawvault.text.slugs import fold


def as_on_disk(root: Path, path: str) -> str:
    """`people/bo.md` is `People/bo.md` in a vault that has that folder: a phone could not hold the two apart."""
    *folders, name = path.split("/")
    for depth, folder in enumerate(folders):
        parent = root.joinpath(*folders[:depth])
        try:
            present = os.listdir(parent)
        except OSError:
            break
        if folder not in present:
            twins = (other for other in sorted(present) if fold(other) == fold(folder) and (parent / other).is_dir())
            folders[depth] = next(twins, folder)
    return "/".join([*folders, name])
