"""An invented library of skills, and openclaw-graph's five directives."""

import json

UPSTREAM_QUERIES = {
    "SOUL.md": "MATCH (s:Soul) WHERE s.workspace = 'openclaw' RETURN s.section AS section, s.content AS content"
    " ORDER BY s.priority ASC LIMIT 8",
    "MEMORY.md": "MATCH (m:OCMemory) WHERE m.workspace = 'openclaw' RETURN m.domain AS domain, m.content AS content"
    " ORDER BY m.domain",
    "USER.md": "MATCH (m:OCMemory) WHERE m.workspace = 'openclaw' AND m.domain STARTS WITH 'User:'"
    " RETURN m.domain AS domain, m.content AS content ORDER BY m.domain",
    "TOOLS.md": "MATCH (t:OCTool) WHERE t.available = true AND t.workspace = 'openclaw'"
    " RETURN t.name AS name, t.notes AS notes ORDER BY t.name",
    "AGENTS.md": "MATCH (a:AgentConfig) WHERE a.workspace = 'openclaw' RETURN a.key AS section, a.value AS content"
    " ORDER BY a.id",
}
UPSTREAM_STUBS = {name: f"<!-- GRAPH: {query} -->\n" for name, query in UPSTREAM_QUERIES.items()}

SKILLS = {
    "kitchen/sourdough": ('description: "Bake bread with a wild starter"\ndependencies: ["oven"]', "Knead and prove."),
    "kitchen/oven": ('description: "Heat the baker\\\'s oven"\ntags: ["heat"]\ncalled_by: [sourdough]', "Preheat it."),
    "kitchen/pickles": ("description: Preserve vegetables in brine\nsimilar_to: Sourdough", "Salt the cucumbers."),
    "boats/knots": (
        "description: Tie a bowline or a hitch\ncomposes: [mooring, lost]",
        "Use `[[0, 1]]` turns of rope.",
    ),
    "boats/mooring": ("description: Secure a vessel to the pier\ntype: manual", "Approach slowly, fenders out."),
}
RELATIONS = [("knots", "mooring"), ("knots", "mooring"), ("mooring", "pickles"), ("pickles", "oven")]


def write_skills(folder):
    for place, (header, body) in SKILLS.items():
        cluster, name = place.split("/")
        file = folder / "skills" / place / "SKILL.md"
        file.parent.mkdir(parents=True)
        file.write_text(f"---\nname: {name}\ncluster: {cluster}\n{header}\n---\n\n# {name}\n\n{body}\n")
    (folder / "skill_rels.json").write_text(json.dumps([{"from_id": a, "to_id": b} for a, b in RELATIONS]))
    return folder / "skills"


def edit(file, old, new):
    content = file.read_bytes()
    assert old.encode() in content, content
    file.write_bytes(content.replace(old.encode(), new.encode(), 1))


def snapshot(*folders):
    """Every file's bytes, but for the vault's own state."""
    files = (file for folder in folders for file in folder.rglob("*") if ".clawvault" not in file.parts)
    return {file: file.read_bytes() for file in files if file.is_file()}
