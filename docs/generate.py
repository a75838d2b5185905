"""Writes the two references from the code: `python3 dev.py docs`. A test fails when either is stale."""

import ast
import re
from functools import cache
from pathlib import Path

from clawvault.cli.main import load_command
from clawvault.cli.overview import GROUPS

DOCS = Path(__file__).parent
GENERATED = "<!-- Written by docs/generate.py. -->"
COMMON_OPTIONS = ("--vault", "--help")


def commands():
    parts = [GENERATED, "# Commands", "Every command takes `-v/--vault PATH` and `--help`."]
    for title, names in GROUPS.items():
        parts.append(f"## {title}")
        for name in names.split():
            parts += command_sections(f"vault {name}", load_command(name))
    return "\n\n".join(parts) + "\n"


def command_sections(name, command):
    shown = [p for p in command.params if not getattr(p, "hidden", False) and not set(p.opts) & set(COMMON_OPTIONS)]
    arguments = [p for p in shown if p.param_type_name == "argument"]
    usage = " ".join([name, *(p.name.upper() if p.required else f"[{p.name.upper()}]" for p in arguments)])
    parts = [f"### `{usage}`", "\n\n".join(one_line(part) for part in (command.help or "").split("\n\n"))]
    if shown:
        parts.append("\n".join(f"- `{spelling(p)}`: {one_line(p.help or '')}".rstrip(": ") for p in shown))
    if examples := (command.epilog or "").partition("Example:\n")[2]:
        parts.append("```sh\n" + re.sub(r"(?m)^  ", "", examples) + "\n```")
    for word, subcommand in getattr(command, "commands", {}).items():
        if not subcommand.hidden:
            parts += command_sections(f"{name} {word}", subcommand)
    return parts


def spelling(parameter):
    if parameter.param_type_name == "argument":
        return parameter.name.upper()
    choices = "|".join(map(str, getattr(parameter.type, "choices", ())))
    value = "" if parameter.is_flag else f" {parameter.metavar or choices or 'VALUE'}"
    return ", ".join([*sorted(parameter.opts, key=len), *parameter.secondary_opts]) + value


def api():
    """`Vault`, the brain, and every class that their signatures lead to."""
    queue = [("clawvault.vault", "Vault"), ("clawvault.brain.digital_brain", "DigitalBrain")]
    blocks = []
    for module, name in queue:
        lines = class_lines(module, name)
        summary = (ast.get_docstring(classes_in(module)[name]) or "").partition("\n\n")[0]
        blocks.append("\n\n".join(filter(None, [f"## {name}", one_line(summary), code(lines)])))
        signatures = "\n".join(line.partition("  # ")[0] for line in lines)
        for word in re.findall(r"(?<!=')(?<!-)\b[A-Z]\w+", signatures):  # Not the words of a default: 'Board.md'.
            found = (home_of(module, word), word)
            if found[0] and found not in queue:
                queue.append(found)
    introduction = "Every public method and field. [The Python API](python.md) says how to use them."
    return "\n\n".join([GENERATED, "# Python reference", introduction, *blocks]) + "\n"


def class_lines(module, name):
    node, lines = classes_in(module)[name], []
    for base in map(ast.unparse, node.bases):
        lines += class_lines(module, base) if base in classes_in(module) else []
    for member in node.body:
        if isinstance(member, ast.AnnAssign) and not member.target.id.startswith("_"):
            lines.append(f"{member.target.id}: {ast.unparse(member.annotation)}")
        elif isinstance(member, ast.FunctionDef) and is_public(name, member.name):
            is_property = any("property" in ast.unparse(decorator) for decorator in member.decorator_list)
            arguments = re.sub(r"^(self|cls)(, )?", "", ast.unparse(member.args))
            signature = f"{member.name}: " if is_property else f"{member.name}({arguments}) -> "
            summary = one_line((ast.get_docstring(member) or "").partition("\n\n")[0])
            lines.append(signature + ast.unparse(member.returns) + (f"  # {summary}" if summary else ""))
    return [line.replace("builtins.", "") for line in lines]


def is_public(owner, name):
    return not name.startswith("_") or (name == "__init__" and owner in ("Vault", "DigitalBrain"))


def home_of(module, name):
    """The module that defines the class which `module` knows as `name`."""
    if name in classes_in(module):
        return module
    for node in ast.walk(source_of(module)):
        is_ours = isinstance(node, ast.ImportFrom) and (node.module or "").startswith("clawvault.")
        if is_ours and name in [alias.name for alias in node.names]:
            return home_of(node.module, name)
    return None


@cache
def source_of(module):
    return ast.parse((DOCS.parent / (module.replace(".", "/") + ".py")).read_text(encoding="utf-8"))


def classes_in(module):
    return {node.name: node for node in source_of(module).body if isinstance(node, ast.ClassDef)}


def code(lines):
    return "```text\n" + "\n".join(line.replace("  # ", "\n    ") for line in lines) + "\n```"


def one_line(text):
    return " ".join(text.replace("\b", "").split())


PAGES = {"commands.md": commands, "python-reference.md": api}

if __name__ == "__main__":
    for page, write in PAGES.items():
        (DOCS / page).write_text(write(), encoding="utf-8", newline="\n")
