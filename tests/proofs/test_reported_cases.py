"""Faults that users reported of other memory tools. Each has a number, and a test named for it."""

import re
from pathlib import Path

CASES = {*range(1, 9), 10, 12, 13, 16, 17, *range(19, 29), 30}


def test_every_reported_case_has_a_test():
    sources = (file.read_text(encoding="utf-8") for file in Path(__file__).parents[1].rglob("test_*.py"))
    tested = {int(number) for source in sources for number in re.findall(r"^def test_case_(\d\d)_", source, re.M)}
    assert tested == CASES
