import json
import socket
import subprocess
import sys

import numpy as np
import pytest

from clawvault import Vault
from clawvault.index import backlog, passages, vectors
from clawvault.index.passages import Scope
from clawvault.providers import embedder
from clawvault.providers.models import EMBEDDERS
from clawvault.recall.embedding import INLINE_BACKLOG
from clawvault.recall.service import Recall


def configure(vault, **values):
    file = vault.root / ".clawvault.json"
    file.write_text(json.dumps({**json.loads(file.read_text()), "recall": values}))


def test_vectors_are_cached_by_content(vault, write, model):
    write("a.md", "One.\n\nTwo.")
    assert [vault.embed(), vault.embed()] == [2, 0]
    write("a.md", "Zero.\n\nOne.\n\nTwo.")
    assert [vault.embed(), vault.embed(force=True)] == [1, 3]


def test_a_read_leaves_a_long_backlog_and_embed_resumes(vault, store, write, model):
    total, recall = INLINE_BACKLOG + 8, Recall(store)
    write("a.md", "\n\n".join(f"Tray {number}." for number in range(total)))
    assert recall.embed(limit=3) == 3
    found = vault.context("tray 17", limit=1)
    assert found.passages[0].text == "Tray 17."
    assert f"{total - 3} passages have keywords only" in str(found)
    assert (recall.coverage().embedded, recall.backlog()) == (3, total - 3)
    reports = []
    assert vault.embed(progress=lambda *report: reports.append(report)) == total - 3
    assert reports[-1] == (total - 3, total - 3)
    assert vault.context("tray 17").notices == ()


def test_what_was_just_written_does_not_wait_for_an_older_backlog(store, write, model):
    write("old.md", "\n\n".join(f"Tray {number}." for number in range(2 * INLINE_BACKLOG)))
    assert Recall(store).embed(limit=1) == 1
    write("new.md", "Orders close at four.")
    assert Recall(store).embed(limit=1) == 1
    waiting = [text for *_, text in backlog.take(store.index.database, -1)]
    assert waiting == [f"Tray {number}." for number in reversed(range(2 * INLINE_BACKLOG - 1))]


def test_fastembed_and_the_direct_route_agree(model):
    fresh = embedder.Embedder(EMBEDDERS["english"])
    texts = ["A short text.", "long " * 400]
    direct = fresh.embed(texts)
    assert np.array_equal(direct, [encoded.vector for encoded in fresh.encode_many(texts)])


def test_a_read_loads_nothing_that_reaches_the_network(vault, notes, model):
    script = (
        "import sys, clawvault; print(clawvault.Vault(sys.argv[1]).context('rusty plugs').passages[0].path,"
        " {'fastembed', 'huggingface_hub'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, vault.root], text=True)
    assert printed == "lessons/salt.md set()\n"


def test_a_failed_download_names_the_fix(notes, spawn):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        endpoint = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        process = spawn("embed", env={"HF_ENDPOINT": endpoint, "NO_PROXY": "127.0.0.1", "CLAWVAULT_DEBUG": ""})
        _, complaint = process.communicate()
    assert process.returncode != 0
    assert "Cannot download the model" in complaint
    assert "Keyword search works without it" in complaint


def test_a_damaged_model_leaves_keywords_working(vault, cli, notes):
    model = EMBEDDERS["english"]
    for name in model.files:
        (model.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (model.folder / name).write_text("broken")
    found = vault.context("brass")
    assert found.passages[0].path == "lessons/salt.md"
    assert "damaged" in str(found)
    assert str(model.folder) in cli("embed", code=None).err


def test_vectors_can_be_turned_off(vault, cli, notes):
    configure(vault, embedder="none")
    assert (vault.search("brass").mode, vault.search("brass").notices) == ("keyword", ())
    assert "turned off" in cli("rebuild-embeddings").out


def test_a_vault_cannot_name_a_model_of_its_own(vault, store):
    configure(vault, customEmbedder="stranger/model")
    assert Recall(store).coverage().model == EMBEDDERS["english"].source


def test_purging_leaves_no_term_or_vector(vault, store, write, model):
    write("a.md", "The password is xylophonic.")
    vault.embed()
    vault.forget("a", purge=True)
    assert store.index.database.value("SELECT count(*) FROM vectors") == 0
    assert not any(b"xylophon" in file.read_bytes() for file in vault.root.rglob("*") if file.is_file())


def give_random_vectors(store, random):
    database = store.fresh().database
    backlog.switch_to(database, "random")
    made = {row[0]: random.standard_normal(384, np.float32) for row in backlog.take(database, -1)}
    vectors.save(database, "random", [vectors.Vectors(key, each, each, each[None]) for key, each in made.items()])
    return made


def test_the_shortlist_follows_vectors_that_another_process_adds_and_replaces(store, write):
    random = np.random.default_rng(0)
    with Vault(store.root) as other:
        # Whole blocks of codes, then part of a block, then new codes in all the same places.
        for name, items in [("big", vectors.EXACT_UP_TO + 500), ("few", 3), ("few", 3)]:
            if (store.root / f"{name}.md").exists():
                vectors.drop_model(other._store.index.database, "random")
            write(f"{name}.md", "\n".join(f"- {name} {number}" for number in range(items)))
            digest, vector = give_random_vectors(other._store, random).popitem()
            database = store.fresh().database
            [nearest] = vectors.nearest(database, "random", vector, Scope(), 1)
            assert passages.read(database, [nearest.key], "")[0].digest == digest


def test_the_shortlist_of_a_large_vault_finds_the_nearest_within_a_scope(store, write):
    write("big.md", "\n".join(f"- item {number}" for number in range(vectors.EXACT_UP_TO + 500)))
    write("skills/small.md", "Alone.")
    database, random = store.fresh().database, np.random.default_rng(0)
    made = give_random_vectors(store, random)
    for row in passages.read(database, [1, 700, 2500], "random"):
        near = made[row.digest] + random.standard_normal(384, np.float32)
        assert vectors.nearest(database, "random", near, Scope(), 5)[0].key == row.key
        assert len(vectors.nearest(database, "random", near, Scope().in_folder("skills"), 5)) == 1


@pytest.mark.external
def test_the_multilingual_embedder_finds_across_languages(vault, notes, model):
    vault.embed()
    configure(vault, embedder="multilingual")
    assert vault.embed() > 0
    assert vault.context("货车什么时候换轮胎？").passages[0].path == "facts/car.md"
    assert vault.context("¿Qué bebe Pat?").passages[0].path == "preferences/coffee.md"
    assert vault.context("Wie heißt die Hauptstadt von Peru?").passages == ()
    configure(vault, embedder="english")
    assert vault.embed() == 0


@pytest.mark.external
def test_deep_asks_the_cross_encoder(vault, cli, notes):
    cli("embed", "--deep")
    found = vault.context("Why are the flour invoices in SQLite?", deep=True)
    assert found.notices == ()
    assert found.passages[0].signals["deep"] > 0


def test_slices_give_way_while_another_process_embeds_everything(vault, write, model):
    vault.settings.set("recall.embedder", "english")
    for number in range(3):
        write(f"loaf-{number}.md", f"Loaf {number} rests overnight.\n")
    sliced = []
    with Vault(vault.root) as other:
        vault.embed(
            progress=lambda *_: (write("rye.md", "Rye is slow.\n"), sliced.append(other.indexing.embed_some(5)))
        )
        assert set(sliced) == {0}
        assert other.indexing.embed_some(5) == 1
