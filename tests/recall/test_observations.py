"""What `context` makes of the ledger: each statement once, and as it stands now."""

import gc
import weakref

import pytest

from clawvault import Vault

pytestmark = pytest.mark.usefixtures("model")


def lines(diary, task, **options):
    diary.vault.embed()
    return [passage.text for passage in diary.vault.context(task, **options).passages]


def holding(words, found):
    return [line for line in found if words in line]


def test_a_reversed_decision_does_not_come_back_from_a_raw_turn_or_its_echo(diary):
    diary.say("We decided to use SQLite for the orders database. The invoices table needs an index on the date.")
    diary.say("Got it, SQLite for the orders database.", role="assistant")
    diary.now.advance(days=2)
    diary.say("Since the orders database is SQLite, a backup is one file.", role="assistant")
    diary.now.advance(days=2)
    assert diary.say("We're switching to Postgres for the orders database.").superseded
    for task in ("which database for orders", "SQLite"):
        found = lines(diary, task)
        assert (len(holding("Postgres", found)), holding("SQLite", found)) == (1, [])
    assert "user: ... The invoices table needs an index on the date." in lines(diary, "index on the invoices table")
    assert diary.vault.search("SQLite").hits
    then = lines(diary, "which database for orders", as_of="2027-01-06")
    assert holding("We decided to use SQLite", then)
    assert not holding("Postgres", then)


def test_of_several_reversals_in_a_day_the_last_holds(diary):
    diary.say("We chose the blue tiles.")
    diary.say("Changed my mind about the tiles, going with the green ones")
    diary.say("Actually we chose the red tiles.")
    diary.ledger.reflect()
    found = lines(diary, "blue tiles")
    assert len(found) == 1
    assert "red tiles" in found[0]


def test_an_expired_statement_stays_findable_and_says_so(diary):
    diary.say("I promised Ana the budget by Thursday. The glaze came out well.")
    diary.now.advance(days=40)
    assert diary.ledger.archive().expired
    assert lines(diary, "budget for Ana") == [
        "user: I promised Ana the budget by Thursday. (expired) The glaze came out well."
    ]


def test_a_statement_is_shown_once_with_the_day_it_was_said(diary):
    for _ in range(2):
        diary.say("I prefer tea. What is the weather like in Porto in March, and should I bring an umbrella?")
        diary.now.advance(days=7)
    diary.ledger.reflect()
    assert len(diary.recallable("I prefer tea")) == 7
    diary.vault.embed()
    [passage] = diary.vault.context("do I prefer tea").passages
    assert "I prefer tea." in passage.text
    assert str(passage.date) in ("2027-01-05", "2027-01-12")


def test_a_plain_fact_that_left_the_ledger_is_not_marked_expired(diary):
    diary.say("I keep my bike in the cellar.")
    diary.now.advance(days=60)
    assert diary.ledger.archive().expired
    told = str(diary.vault.context("Where do I keep my bike?"))
    assert "cellar" in told and "expired" not in told


def test_a_closed_vault_is_not_kept_in_memory(vault):
    with Vault(vault.root) as other:
        other.context("anything about ovens")
        index = weakref.ref(other._store.index)
    del other
    gc.collect()
    assert index() is None
