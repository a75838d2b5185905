"""Correcting and forgetting a statement that only a session's note holds."""

import pytest

from clawvault.errors import Conflict, InvalidInput
from clawvault.text import session_lines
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
