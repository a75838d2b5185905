import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from clawvault import Vault

THEIRS = {
    "model": "opus",
    "statusLine": {"command": "echo café ☕"},
    "hooks": {
        "SessionStart": [{"matcher": "startup", "hooks": [{"type": "command", "command": "git status"}]}],
        "PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "prompt", "prompt": "Is it safe?"}]}],
        "Notification": [],
    },
}


@pytest.fixture
def settings():
    file = Path(os.environ["CLAUDE_CONFIG_DIR"]) / "settings.json"
    file.parent.mkdir()
    return file


def commands(file, event):
    return [hook["command"] for group in json.loads(file.read_bytes())["hooks"][event] for hook in group["hooks"]]


@pytest.mark.parametrize(
    "saved",
    [
        json.dumps(THEIRS, indent=2, ensure_ascii=False) + "\n",
        "\ufeff" + json.dumps(THEIRS, indent="\t", ensure_ascii=False).replace("\n", "\r\n"),
        '{\n    "model": "half a pair \\ud83d"\n}\n',
    ],
    ids=["plain", "windows", "no hooks"],
)
def test_installing_twice_and_uninstalling_gives_back_the_same_bytes(cli, settings, saved):
    settings.write_bytes(saved.encode())
    assert "now remembers" in cli("hooks", "install", "claude-code").out
    once = settings.read_bytes()
    assert "already remembers" in cli("hooks", "install", "claude-code").out
    assert settings.read_bytes() == once
    for event in ("SessionStart", "UserPromptSubmit", "PreCompact", "SessionEnd"):
        assert sum(f"hooks run claude-code {event}" in command for command in commands(settings, event)) == 1
    assert "vault context" in (settings.parent / "skills/clawvault/SKILL.md").read_text("utf-8")

    assert "Removed" in cli("hooks", "uninstall", "claude-code").out
    assert settings.read_bytes() == saved.encode()
    assert os.listdir(settings.parent) == ["settings.json"]
    assert "not installed" in cli("hooks", "uninstall", "claude-code").out


def test_what_the_user_added_beside_ours_is_kept(cli, settings):
    cli("hooks", "install", "claude-code")
    edited = json.loads(settings.read_bytes())
    edited["hooks"]["SessionEnd"][0]["hooks"].append({"type": "command", "command": "say goodbye"})
    settings.write_text(json.dumps(edited))
    skill = settings.parent / "skills/clawvault/SKILL.md"
    skill.write_text("My own words.")
    cli("hooks", "install", "claude-code")
    cli("hooks", "uninstall", "claude-code")
    assert list(json.loads(settings.read_bytes())["hooks"]) == ["SessionEnd"]
    assert commands(settings, "SessionEnd") == ["say goodbye"] and skill.read_text() == "My own words."


@pytest.mark.parametrize("saved", [b'{"model": "opus",}', b'{"hooks": []}', b'{"hooks": {"PreCompact": 1}}', b"\xff"])
def test_settings_that_cannot_be_understood_are_left_alone(cli, settings, saved):
    settings.write_bytes(saved)
    assert str(settings) in cli("hooks", "install", "claude-code", code=1).err
    assert settings.read_bytes() == saved


@pytest.mark.skipif(sys.platform == "win32", reason="The name is not valid there.")
def test_the_command_runs_in_a_shell_whatever_the_vault_is_called(cli, settings, tmp_path):
    with Vault.init(tmp_path / 'it\'s $(echo mine) "too"') as other:
        other.sleep("Priced the rye loaves")
    cli("hooks", "install", "claude-code")
    cli("hooks", "install", "claude-code", "--vault", other.root)
    [command] = commands(settings, "SessionStart")
    done = subprocess.run(command, shell=True, input='{"session_id": "1"}', capture_output=True, text=True, check=True)
    assert "Priced the rye loaves" in done.stdout
    # The session lives as long as we do, not as long as the shell did.
    with Vault(other.root) as reopened:
        assert reopened.sessions.recover() == []


def test_status_of_a_projects_hooks(cli, vault, claude):
    def status():
        return cli("hooks", "status", "claude-code", "--json").json["claude-code"]

    assert not status()["installed"]
    cli("hooks", "install", "claude-code", "--project", ".")
    assert Path(".claude/settings.local.json").is_file()
    claude().event("SessionStart")
    assert status()["vault"] == str(vault.root)
    assert [hook["event"] for hook in status()["hooks"]] == ["SessionStart"]
    (vault.root / ".clawvault.json").unlink()
    assert "which is not a vault" in cli("hooks", "status", "claude-code").out
