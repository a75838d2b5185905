import re
import shutil
from pathlib import Path

import pytest

import clawvault
from docs.generate import PAGES

ROOT = Path(__file__).parents[2]
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES)
def test_the_generated_references_are_current(page):
    """They are also the record of the public surface: nothing that a release had may go from them."""
    assert (ROOT / "docs" / page).read_text(encoding="utf-8") == PAGES[page](), "Run: python3 dev.py docs"


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_every_link_in_the_manual_leads_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in MANUAL[1:] if f"docs/{page.name}" not in readme] == []


def test_every_exported_name_exists():
    assert [getattr(clawvault, name).__name__ for name in clawvault.__all__] == clawvault.__all__


def test_the_python_pages_example_runs(tmp_path, monkeypatch, capsys, model):
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8"), re.DOTALL)[1], {})
    assert "Two shops write at once." in capsys.readouterr().out


def test_the_example_vault_is_healthy_and_has_its_views(vault, cli, model):
    shutil.copytree(ROOT / "vault-example", vault.root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("cache"))
    assert [finding for finding in vault.doctor() if finding.level != "info"] == []
    assert all((vault.root / name).is_file() for name in ("all-tasks.base", "Board.md", "dashboard.canvas"))
    assert "Handle partial refunds" in cli("wake").out
    answer = cli("context", "why do orders close so early?").out
    assert "levain" in answer and "when the shops shut" not in answer
