// The views that list what is known: a project, and the timeline.

const FIRST_SHOWN = 5;

const projectLabel = (slug) => slug && element("span", "project", slug);

// A statement opens with its turn, and anything else as its note.
function entryRow(entry, { list = "", project, labelsGlobal } = {}) {
  const isTraced = entry.source && (!exported || exported.said[entry.source]);
  const goal = isTraced ? { said: entry.source } : entry.path && { note: entry.path, line: entry.line };
  const text = rendered("span", entry.html ?? "", entry.state && "retired");
  return element("div", { class: "entry", id: list && idOf(list, entry.path, entry.source, entry.day, entry.time, entry.html) },
    goal ? link(goal, text) : text,
    (entry.details ?? []).map((html) => rendered("p", html, html.startsWith("Blocked: ") ? "error" : "quiet")),
    (entry.replaces ?? []).map((html) => quiet("Replaced ", rendered("s", html))),
    details(
      element("span", "", dot(entry.kind), entry.kind),
      list === "timeline" ? entry.time : `${entry.day} ${entry.time ?? ""}`,
      entry.project !== project && projectLabel(entry.project),
      labelsGlobal && entry.everywhere && "everywhere",
      entry.state));
}

async function entryList(topic, project, first) {
  const list = `${topic} ${project ?? ""}`, limit = limitOf(list, first);
  const withButton = ({ items, more }) => ({ items, more: more && moreButton(list, limit) });
  const found = await load("entries", { topic, project, limit });
  return { ...withButton(found), everywhere: found.everywhere?.items.length > 0 && withButton(found.everywhere) };
}

async function timelineView({ project }) {
  const { items, more } = await entryList("timeline", project, 300);
  if (!items.length) return quiet("Nothing yet. Sessions, memories, handoffs and checkpoints will appear here.");
  const weekday = (day) => new Date(`${day}T12:00`).toLocaleDateString("en", { weekday: "long" });
  return [
    [...Map.groupBy(items, (entry) => entry.day)].map(([day, ofDay]) => element("div", { class: "day", id: idOf("day", day) },
      element("h2", "", day, element("span", "quiet", ` ${weekday(day)}`)),
      element("div", "", ofDay.map((entry) => entryRow(entry, { list: "timeline", project }))))),
    more,
  ];
}

function projectCard(each) {
  return element("div", { class: "card", id: idOf("project", each.slug) },
    link({ view: "projects", project: each.slug }, element("strong", "", each.title)),
    each.description && element("p", "", each.description),
    details(each.status !== "active" && each.status, count(each.sessions, "session"), count(each.open_tasks, "open task"),
      each.last_session && `last on ${each.last_session}`));
}

async function projectsView({ project }, { projects }) {
  const taskList = `tasks ${project ?? ""}`, taskLimit = limitOf(taskList, FIRST_SHOWN);
  const [board, sessions, rules, decisions, open] = await Promise.all([
    load("board", { project, limit: taskLimit }),
    ...["sessions", "rules", "decisions", "open"].map((topic) => entryList(topic, project, FIRST_SHOWN)),
  ]);
  const unfinished = ["in-progress", "blocked", "open"].map((status) => board.columns.find((each) => each.status === status));
  const total = unfinished.reduce((sum, each) => sum + each.total, 0);
  const tasks = unfinished.flatMap(({ status, cards }) => cards.map((task) => ({ ...task, status }))).slice(0, taskLimit);
  const part = (list, title, { items, more, everywhere }, none, before = []) => element("div", { id: `of-${list}` },
    element("h2", "", title), before,
    items.map((entry) => entryRow(entry, { list, project, labelsGlobal: list === "rules" || list === "decisions" })), more,
    !items.length && !before.length && quiet(everywhere ? "None of its own." : withCode(none)),
    everywhere && [element("h3", "quiet", "In every project"), everywhere.items.map((entry) => entryRow(entry, { list })), everywhere.more]);
  const own = projects.find((each) => each.slug === project);
  return [
    own
      ? [element("h2", "title", own.title), details(own.description, own.status, link({ note: own.path }, "Open its note"))]
      : element("div", "tiles projects", paged("projects", projects, 8, projectCard)),
    element("div", "columns",
      element("div", "",
        part("sessions", "Sessions", sessions, "None yet. After `vault hooks install`, each session of an agent gets a note."),
        part("decisions", "Decisions", decisions, "None yet.")),
      element("div", "",
        part("rules", "Rules", rules, "None yet. Tell the agent one, such as “never force-push”, or run `vault remember rule`."),
        part("open", "Open work", open, "Nothing is open.",
          [...tasks.map((task) => taskCard(task, project)), total > taskLimit && moreButton(taskList, taskLimit, total)].filter(Boolean)))),
  ];
}
