"""Where the templates, schemas and hooks that ship with ClawVault are."""

from pathlib import Path


def folder(name: str) -> Path:
    """`templates`, `schemas` or `hooks`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    installed = package / "_bundled" / name
    return installed if installed.is_dir() else package.parent / name
