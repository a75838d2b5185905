import pytest

NOTES = {
    "decisions/use-sqlite.md": "---\ntitle: Use SQLite\ndate: 2026-03-04\n---\n\n"
    "We keep the flour invoices in SQLite, since one file is easy to copy.\n\nAgreed with [[noor]].\n",
    "people/noor.md": "---\ndate: 2026-01-10\nemail: noor@example.com\n---\nDoes the bookkeeping.\n",
    "lessons/salt.md": "---\ndate: 2026-05-01\n---\nSalt corrodes brass connectors within a month.\n",
    "preferences/coffee.md": "---\ndate: 2026-02-01\ntags: [food/drink]\n---\nPat drinks oat milk lattes.\n",
    "facts/car.md": "---\ndate: 2026-06-01\n---\nThe van is due for new tyres before winter.\n",
}


@pytest.fixture
def notes(write):
    for path, text in NOTES.items():
        write(path, text)


@pytest.fixture(params=["model", "offline"])
def either_way(request):
    if request.param == "model":
        request.getfixturevalue("model")
