from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.external
def test_the_mail_notebook_runs(model, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    notebook = nbformat.read(EXAMPLES / "mail.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": str(EXAMPLES)}}).execute()
    printed = [
        "".join(output.get("text", "") for output in cell.outputs) for cell in notebook.cells if "outputs" in cell
    ]
    expected = [
        "13 mails",
        "ten days late",
        "Asha Rao:",
        "2 wrote_to",
        "# Daily Summary",
        "deleted",
        "Asha Rao",
        "dashboard",
    ]
    for text, part in zip(printed, expected, strict=True):
        assert part in text
    assert list(tmp_path.glob("mail-vault-*/dashboard.html"))
