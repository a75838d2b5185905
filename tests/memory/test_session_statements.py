"""Correcting and forgetting a statement that only a session's note holds."""

import pytest

from clawvault.errors import Conflict, InvalidInput
from clawvault.text import session_lines, session_quotes
from tests.coder import Coder

DONE = "Added the retries to the invoice export, with a test for each kind of failure."
DECIDED = "I chose a queue table rather than Redis, because the billing host runs no other service."
LONG = (
    "I chose a queue table rather than Redis, because the billing host runs no other service and the people who look"
    " after it have asked us to keep to what the nightly backup covers, which is the database alone, so that a restore"
    " brings back every export that was waiting together with the invoices that it belongs to and nobody has to"
    " reconcile the zebra ledger by hand."
)


def decide(diary, folder, decision=DECIDED):
    """Return the id and the `path:line` of the decision."""
    coder = Coder(diary, folder)
    coder.asks("Make the invoice export retry when the bank is down.")
    coder.edits("export.py")
    coder.says(f"{DONE}\n\n{decision}")
    [(number, line)] = [each for each in enumerate(coder.stop().split("\n"), 1) if session_lines.DECIDED in each[1]]
    return session_lines.block_id(line), f"{coder.path}:{number}"


def recalled(diary):
    return str(diary.vault.context("invoice export retries, queue table or Redis, zebra ledger"))


@pytest.mark.parametrize("by_place", [False, True])
def test_superseding_takes_the_decision_and_leaves_its_turn(diary, api, by_place):
    id, place = decide(diary, api)
    assert (diary.vault.get(id).content, diary.vault.get(id).project) == (DECIDED, "api")
    new = diary.vault.remember("decision", "Queue the export in Redis", supersedes=place if by_place else id)
    assert (new.superseded.id, new.project) == (id, "api")
    diary.ledger.rebuild()
    diary.ledger.reflect()
    assert "billing host" not in recalled(diary) + str(diary.vault.wake())
    assert "Queue the export in Redis" in recalled(diary) and "Added the retries" in recalled(diary)
    with pytest.raises(Conflict, match="already superseded"):
        diary.vault.remember("decision", "Queue it in files", supersedes=id)


def test_forgetting_takes_the_decision_and_leaves_its_turn(diary, api):
    id, _ = decide(diary, api)
    diary.vault.forget(id)
    assert "billing host" not in recalled(diary) and "Added the retries" in recalled(diary)
    assert diary.vault.restore(id).content == DECIDED


def test_the_end_of_a_sentence_that_the_note_cuts_short_goes_too(diary, api):
    id, place = decide(diary, api, f"## Storage\n\n{LONG}")
    assert "zebra" not in diary.read(place.partition(":")[0]) and "zebra" in recalled(diary)
    diary.vault.remember("decision", "Queue the export in Redis", supersedes=id)
    assert "zebra" not in recalled(diary)
    assert diary.vault.get(id).content.endswith("the zebra ledger by hand.")


def test_a_line_without_a_statement_does_not_supersede_the_whole_session(diary, api):
    _, place = decide(diary, api)
    with pytest.raises(InvalidInput, match="no statement on line 2"):
        diary.vault.remember("decision", "Use Redis", supersedes=f"{place.partition(':')[0]}:2")


CAUSE = (
    "The root cause is that the exporter opened a fresh connection for every single invoice, and the bank's gateway"
    " counts those against a quota which it resets only at midnight, so that each retry made the outage longer than"
    " it would otherwise have been for the zebra accounts."
)


def find_cause(diary, folder, files=("export.py",)):
    """Return the cause's id, and the `path:line` of the change that quotes it."""
    coder = Coder(diary, folder)
    coder.asks("Why does the invoice export fail at night?")
    coder.runs("pytest tests/test_export.py", error="ConnectionError: the gateway refused the connection")
    for file in files:
        coder.edits(file)
    coder.runs("pytest tests/test_export.py")
    coder.says(CAUSE)
    lines = dict(enumerate(coder.stop().split("\n"), 1))
    [cause] = filter(session_lines.is_finding, lines.values())
    [changed] = [number for number, line in lines.items() if line.startswith("- Changed") and line.count("…")]
    return session_lines.block_id(cause), f"{coder.path}:{changed}"


def everything_told(diary):
    asked = ("export.py changed, fresh connection for every invoice, gateway quota", "what did we do today?")
    return "\n".join(str(diary.vault.context(each, budget=4000)) for each in asked)


@pytest.mark.parametrize("count", [1, 30])  # The line of many files is more than one passage.
@pytest.mark.parametrize("how", ["superseded", "forgotten", "forgotten by the change", "forgotten elsewhere"])
def test_a_change_does_not_go_on_quoting_a_reason_that_is_gone(diary, api, how, count):
    id, place = find_cause(diary, api, ["export.py", *(f"gateway_client_{n}.py" for n in range(1, count))])
    assert place in everything_told(diary) or f"\n:{place.partition(':')[2]} " in everything_told(diary)
    before = diary.files()
    if how == "superseded":
        diary.vault.remember("lesson", "The certificate had expired", supersedes=id)
    else:
        diary.vault.forget(place if how == "forgotten by the change" else id)
    for path, content in before.items() if how == "forgotten elsewhere" else ():
        (diary.root / path).write_bytes(content)
    told = everything_told(diary)
    assert not any(words in told for words in ("fresh connection", "quota", "zebra"))
    if how in ("superseded", "forgotten elsewhere"):  # Otherwise the note is written anew.
        assert "Changed `export.py`" in told


def test_a_change_does_not_go_on_quoting_a_request_that_was_superseded(diary, api):
    coder = Coder(diary, api)
    coder.asks("Make the invoice export retry when the bank is down.")
    coder.says(DONE)
    coder.asks(LONG.replace("I chose", "We decided to use"))
    coder.edits("export.py")
    coder.says("Done.")
    assert "on the request: We decided to use a queue table" in coder.stop()
    [decision] = diary.lines()
    diary.vault.remember("decision", "Queue the export in Redis", supersedes=decision.id)
    assert "billing host" not in recalled(diary) + everything_told(diary) + str(diary.vault.wake())


@pytest.mark.parametrize(
    ("done", "lead"),
    [
        ("Changed `a: b.py`, `` c`d.py `` and 2 more under `src`", ": "),
        ("Changed `a.py`", ", on the request: "),
        ("`make` failed with `` no `x`. Fixed by me. ``. Fixed by changing `a.py`, `b.py` and 2 more.", " "),
    ],
)
def test_a_line_is_split_into_what_tools_did_and_its_reason(done, lead):
    assert session_quotes.split(f"- {done}{lead}`b.py`: It was late. Fixed.") == (done, "`b.py`: It was late. Fixed.")
