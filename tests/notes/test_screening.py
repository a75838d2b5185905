import json
import subprocess
import sys

import pytest

from clawvault.brain import DigitalBrain, get_db

BODY = "q7Zk2Lp9Xw4R" * 3
TOKEN = "gh" + "p_" + BODY

WRITES = [
    ["remember", "fact", "{}", "--content", "{}", "--tags", "{}"],
    ["capture", "{}"],
    ["inbox", "add", "x", "--source", "{}"],
    ["store", "--category", "facts", "--title", "{}"],
    ["patch", "mill", "--append", "{}"],
    ["patch", "mill", "--replace", "flour", "--with", "{}"],
    ["checkpoint", "--working-on", "{}", "--focus", "{}"],
    ["sleep", "{}", "--next", "{}"],
    ["handoff", "--working-on", "{}"],
    ["relate", "Noor", "uses", "{}"],
    ["task", "add", "{}", "--description", "{}"],
    ["task", "update", "bake", "--blocked-by", "{}"],
    ["task", "done", "bake", "--reason", "{}"],
    ["backlog", "add", "{}"],
    ["project", "add", "{}"],
    ["template", "create", "decision", "--title", "{}"],
]


def holders(vault, text=BODY[:12]):
    """The files that hold the text, in their name or their bytes."""
    files = (file for file in vault.root.rglob("*") if file.is_file())
    return [file for file in files if text.lower().encode() in (bytes(file) + file.read_bytes()).lower()]


@pytest.mark.parametrize("command", WRITES, ids=lambda command: " ".join(command[:3]))
def test_a_command_stores_a_secret_only_when_told_to(cli, vault, write, command):
    write("mill.md", "flour\n")
    vault.tasks.add("Bake")
    result = cli(*(word.format(f"use {TOKEN}") for word in command))
    assert "before storing. --keep-secrets" in result.err
    assert not holders(vault) and holders(vault, "redacted") and BODY not in result.out

    write("mill.md", "flour\n")
    vault.tasks.update("bake", status="open")
    assert "before storing" not in cli(*(word.format(f"use {TOKEN}") for word in command), "--keep-secrets").err
    assert holders(vault)


def test_python_is_warned_and_a_title_or_property_may_be_the_name(vault):
    with pytest.warns(UserWarning, match="Removed 3 secrets before storing"):
        note = vault.remember(
            "fact", "Wifi password", "sunflower", properties={"pin": 4471, "api": {"token": BODY}}
        ).note
    assert (note.title, note.content.strip()) == ("Wifi password", "[REDACTED]")
    assert (note.frontmatter["pin"], note.frontmatter["api"]) == ("[REDACTED]", {"token": "[REDACTED]"})
    with vault.keeping_secrets():
        assert TOKEN in vault.notes.capture(TOKEN).content


def test_the_brain_stores_no_secret_and_nothing_off_the_record(vault):
    brain = DigitalBrain(get_db(vault.root), None)
    with pytest.warns(UserWarning, match="Removed"):
        brain.store_many([{"content": f"use {TOKEN}", "tags": [TOKEN], "entities_mentioned": [f"key {TOKEN}"]}])
        brain.add_entity(f"bot {TOKEN}")
        brain.store_message("chat", "user", f"use {TOKEN}")
        brain.store_message("chat", "user", "Off the record, I am joining Zentor.")
    brain.close()
    assert not holders(vault) and not holders(vault, "Zentor")


def test_a_persons_own_text_is_never_altered(vault, write):
    own = f"token: {TOKEN}\n<private>mine</private>\nOff the record, I agree.\n"
    file = write("keys.md", own)
    vault.notes.patch("keys", append="More.")
    assert file.read_text().startswith(own)
    vault.notes.patch("keys", content=f"{own}Less.")
    assert file.read_text() == f"{own}Less.\n"


def test_private_text_is_not_stored(cli, vault):
    assert "1 private part" in cli("capture", "Call the mill <private>about Zentor</private>").err
    assert "asks not to be recorded" in cli("capture", "Off the record: Zentor", code=1).err
    assert "all private" in cli("capture", "<private>Zentor</private>", code=1).err
    assert [note.content.strip() for note in vault.notes.list()] == ["Call the mill"]


def test_doctor_says_where_a_secret_is_and_never_shows_it(cli, vault, write):
    cli("capture", f"use {TOKEN}", "--keep-secrets")
    cli("capture", f"use {TOKEN}", "--keep-secrets")
    cli("checkpoint", "--working-on", TOKEN, "--keep-secrets")
    write("facts/db.md", "# Database\n\npassword: made-up-4471\n")
    write("ledger/raw/chat/2027/01/05.jsonl", "{}\n" + json.dumps({"message": f"a\n{TOKEN}"}) + "\n")
    found = {finding.path: finding for finding in vault.doctor() if finding.check == "secret"}
    assert found["facts/db.md"].message == "line 3 holds a secret"
    assert "vault forget ledger/raw/chat/2027/01/05.jsonl:2 --purge" in found["ledger/raw/chat/2027/01/05.jsonl"].fix
    assert ".clawvault/last-checkpoint.json" in found and "inbox/use-[REDACTED].md" in found
    printed = (cli("doctor", code=None).out + cli("doctor", "--json", code=None).out).lower()
    assert BODY[:6].lower() not in printed and "made-up" not in printed


def test_doctors_advice_removes_the_secret(cli, vault, write):
    cli("remember", "fact", f"use {TOKEN}", "--keep-secrets")
    cli("checkpoint", "--working-on", f"rotating {TOKEN}", "--keep-secrets")
    cli("forget", "--matching", TOKEN, "--purge", "--yes")
    assert not holders(vault) and "secret" not in [finding.check for finding in vault.doctor()]
    write("keys.md", "none yet")
    vault.doctor()
    write("keys.md", TOKEN)
    assert [finding.path for finding in vault.doctor() if finding.check == "secret"] == ["keys.md"]


def test_doctor_does_not_take_our_block_ids_for_secrets(vault, write):
    write("sessions/one.md", "- Remove the session token ^9484b32e41da-9428\n- Rotate the key ^m4c98ed\n")
    assert "secret" not in [finding.check for finding in vault.doctor()]


def test_a_chore_about_a_password_keeps_its_details(vault):
    assert vault.tasks.add("Change the admin password", description="tonight").description == "tonight"


def test_a_read_does_not_load_the_rules(vault):
    code = (
        "import sys; from clawvault import Vault; vault = Vault(sys.argv[1]); vault.context('a'); vault.wake(); "
        "vault.tasks.list(); sys.exit('clawvault.text.secrets' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, vault.root], check=True)


def test_doctor_does_not_take_a_statements_id_for_a_secret(vault, write):
    write("sessions/a.md", "- **15:40 user:** remove `entire session trailer` ^9484b32e41da-9428\n")
    write("sessions/b.md", "- **04:12 user:** Run /plan_review ^a96efb775870-0b6d\n- the token ^73a727092be8-7bc9\n")
    assert [finding for finding in vault.doctor() if finding.check == "secret"] == []


def test_a_sessions_name_takes_no_secret_into_what_is_synced(vault):
    vault.checkpoint("labels", session=TOKEN)
    vault.sleep("labels", session=TOKEN)
    assert not [file for file in vault.root.rglob("*") if file.is_file() and BODY.encode() in file.read_bytes()]


def test_other_warnings_do_not_speak_of_secrets(cli, write):
    write("Dune.md", "Sand.\n")
    assert cli("list", "--sort", "rating").err.strip().endswith("'rating'.")


def test_an_agents_name_takes_no_secret_into_the_vault(cli, vault):
    cli("checkpoint", "--working-on", "labels", "--agent", TOKEN)
    cli("sleep", "Printed the labels", "--agent", TOKEN)
    assert "Printed the labels" in cli("wake", "--agent", TOKEN).out
    assert not [file for file in vault.root.rglob("*") if file.is_file() and BODY.encode() in file.read_bytes()]
