"""Two machines that edit the same few notes, and sync now and then."""

import itertools
import random
import re
import shutil
from contextlib import ExitStack, closing

import pytest

from clawvault import Vault
from clawvault.dav.server import serving
from clawvault.sync.client import PeerClient
from clawvault.sync.peer import PeerSync
from clawvault.sync.results import Synced

PASSWORD = "a long password"
WORD = re.compile(r"word\d+")


class Pair:
    def __init__(self, one, other, sync):
        self.machines, self.sync = (one, other), sync

    def settle(self, first):
        """The reports, once both machines have everything."""
        second = next(machine for machine in self.machines if machine is not first)
        return [self.sync(machine) for machine in (first, second, first)]


@pytest.fixture(params=[pytest.param("git", marks=pytest.mark.git), "peer"])
def pair(request, vault, git, tmp_path):
    with ExitStack() as stack:
        if request.param == "git":
            git(tmp_path, "init", "--bare", "--initial-branch=main", "hub.git")
            vault.sync.git(remote=str(tmp_path / "hub.git"))
            git(tmp_path, "clone", "hub.git", "other")
            yield Pair(vault, stack.enter_context(Vault(tmp_path / "other")), lambda machine: machine.sync.git())
            return
        other = stack.enter_context(Vault(shutil.copytree(vault.root, tmp_path / "other")))
        served = {each: stack.enter_context(serving(each, "127.0.0.1", 0, PASSWORD)) for each in (vault, other)}

        def sync(machine):
            with closing(PeerClient(served[other if machine is vault else vault], PASSWORD, 1 << 20)) as client:
                job = PeerSync(machine._store, client, Synced("peer"), "bidirectional")
                return job.run((), delete_orphans=False, progress=None)

        yield Pair(vault, other, sync)


def test_a_task_finished_on_one_machine_and_assigned_on_the_other(pair):
    one, other = pair.machines
    one.tasks.add("Fix oven")
    pair.settle(one)
    one.tasks.done("fix-oven")
    other.tasks.update("fix-oven", owner="noor")
    assert not any(report.conflicts for report in pair.settle(other))
    for machine in pair.machines:
        found = machine.get("tasks/fix-oven").frontmatter
        assert (found["status"], found["owner"]) == ("done", "noor")


def test_an_entity_that_both_made_stays_one_and_two_like_tasks_stay_two(pair):
    for machine, relation in zip(pair.machines, ("works_at", "owns"), strict=True):
        machine.knowledge.relate(f"Person who {relation}", relation, "Bakery")
        machine.tasks.add("Renew lease")
    reports = pair.settle(pair.machines[0])
    assert [path for report in reports for path in report.renamed] == ["tasks/renew-lease.md"]
    assert not any(report.conflicts for report in reports)


def test_two_tasks_of_one_name_each_keep_their_history(pair):
    for machine, status in zip(pair.machines, ("done", "in-progress"), strict=True):
        machine.tasks.add("Renew lease")
        machine.tasks.update("renew-lease", status=status)
    pair.settle(pair.machines[0])
    for machine, slug in itertools.product(pair.machines, ("renew-lease", "renew-lease-2")):
        status = machine.get(f"tasks/{slug}").frontmatter["status"]
        assert [change.to_status for change in machine.tasks.transitions(slug)] == [status]


@pytest.mark.parametrize("mover", [0, 1])
def test_an_edit_follows_a_note_that_the_other_machine_moved(pair, put, contents, mover):
    moving, editing = pair.machines[mover], pair.machines[1 - mover]
    put(moving.root, "facts/flour.md", "Monday.\n")
    pair.settle(moving)
    (moving.root / "facts/flour.md").rename(moving.root / "facts/delivery.md")
    put(editing.root, "facts/flour.md", "Friday.\n")
    assert not any(report.conflicts for report in pair.settle(pair.machines[0]))
    for machine in pair.machines:
        assert contents(machine.root / "facts") == {"delivery.md": b"Friday.\n"}


def test_either_machine_may_start_a_sync(pair, put, contents):
    one, other = pair.machines
    put(one.root, "facts/flour.md", "Monday.\n")
    pair.settle(one)
    put(one.root, "facts/flour.md", "Friday.\n")
    pair.sync(one)
    put(one.root, "facts/flour.md", "Monday.\n")
    pair.settle(other)
    pair.sync(other)
    assert contents(one.root / "facts") == contents(other.root / "facts") == {"flour.md": b"Monday.\n"}


@pytest.mark.parametrize("seed", range(2))
def test_no_word_is_lost_that_nobody_removed(pair, contents, seed):
    choose, written, removed = random.Random(seed), set(), set()
    numbers = itertools.count()

    def word():
        written.add(new := f"word{next(numbers)}")
        return new

    def work(folder):
        file = folder / f"{choose.choice('abcd')}.md"
        action = choose.choice(["add", "add", "property", "property", "change", "cut", "move", "delete"])
        if not file.exists():
            file.write_text(f"---\nfirst: {word()}\n---\n- {word()}\n\n{word()}\n")
            return
        lines = file.read_text().splitlines()
        place = choose.randrange(lines.index("---", 1) + 1, len(lines) + 1)
        if action == "move" and not (target := folder / f"{choose.choice('abcdef')}.md").exists():
            file.rename(target)
        elif action == "delete":
            removed.update(WORD.findall(file.read_text()))
            file.unlink()
        else:
            if action == "property":
                name = choose.choice(["x: ", "y: "])
                lines = ["---", name + word(), *(line for line in lines[1:] if not line.startswith(name))]
            else:
                new = [] if action == "cut" else [choose.choice(["- ", ""]) + word()]
                lines[place : place + (action != "add")] = new
            removed.update(set(WORD.findall(file.read_text())) - set(WORD.findall("\n".join(lines))))
            file.write_text("".join(f"{line}\n" for line in lines))

    for _ in range(7):
        for machine in choose.choices(pair.machines, k=3):
            (machine.root / "facts").mkdir(exist_ok=True)
            for _ in range(2):
                work(machine.root / "facts")
        assert pair.sync(choose.choice(pair.machines)).problems == []
    pair.settle(pair.machines[0])
    ours, theirs = (contents(machine.root) for machine in pair.machines)
    assert ours == theirs
    assert written - removed <= set(WORD.findall(b"".join(ours.values()).decode()))
