"""Printing what `doctor`, `compat` and `hooks status` found."""

from collections import Counter
from collections.abc import Sequence

from clawvault.cli import output
from clawvault.health.finding import Finding

_SHOWN_PER_CHECK = 25


def report(findings: Sequence[Finding]) -> None:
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


def summary(findings: Sequence[Finding]) -> str:
    levels = Counter(finding.level for finding in findings)
    counts = f"{output.count(levels['error'], 'error')}, {output.count(levels['warning'], 'warning')}."
    return counts if levels["error"] or levels["warning"] else "No problems found."


def as_check(finding: Finding) -> dict[str, str | None]:
    return {
        "label": finding.check,
        "status": {"error": "error", "warning": "warn", "info": "ok"}[finding.level],
        "detail": finding.message,
        "hint": finding.fix,
        "path": finding.path,
    }
