"""Find what is wrong in the vault, and how to fix it."""

from collections import Counter
from typing import Annotated

import typer

from clawvault.cli import output
from clawvault.cli.options import JsonOption, VaultOption, example, new_app, open_vault
from clawvault.health.finding import Finding

_SHOWN_PER_CHECK = 25

app = new_app()


@app.command(epilog=example("vault doctor", "vault doctor --fix"))
def doctor(
    fix: Annotated[bool, typer.Option("--fix", help="Apply the fixes that change no note.")] = False,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """Find what is wrong in the vault, and how to fix it. Exits with 1 on an error, not on a warning."""
    opened = open_vault(vault)
    findings = opened.doctor(fix=fix)
    levels = Counter(finding.level for finding in findings)
    if json:
        output.as_json({"vaultPath": opened.root, "checks": [_as_check(finding) for finding in findings]})
    else:
        _report(findings)
        summary = f"{output.count(levels['error'], 'error')}, {output.count(levels['warning'], 'warning')}."
        output.say(summary if levels["error"] or levels["warning"] else "No problems found.")
    raise typer.Exit(1 if levels["error"] else 0)


def _report(findings: list[Finding]) -> None:
    seen: Counter[str] = Counter()
    for finding in findings:
        seen[finding.check] += 1
        if seen[finding.check] <= _SHOWN_PER_CHECK:
            place = f"{finding.path}: " if finding.path else ""
            output.say(f"{finding.level:<8} {place}{finding.message}")
            if finding.fix:
                output.say(f"{'':<8} {finding.fix}")
    for check, number in seen.items():
        if number > _SHOWN_PER_CHECK:
            output.say(f"… and {number - _SHOWN_PER_CHECK:,} more of the kind `{check}`; --json lists them all.")


def _as_check(finding: Finding) -> dict[str, str | None]:
    return {
        "label": finding.check,
        "status": {"error": "error", "warning": "warn", "info": "ok"}[finding.level],
        "detail": finding.message,
        "hint": finding.fix,
        "path": finding.path,
    }
