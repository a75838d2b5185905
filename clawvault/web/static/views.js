// The views of what the agent was told, of the tasks, and of the vault's health.

const tile = (value, ...label) => element("div", "card", element("strong", "", number(value)), ...label);

async function toldView({ project }) {
  const log = (await load("told")).filter((each) => !project || each.project === project);
  if (!log.length) {
    return quiet(withCode(`The log has nothing${project ? " from this project" : ""}. \`vault hooks status\` shows whether the hooks fire. The log starts afresh whenever something is forgotten.`));
  }
  const reply = (each) => element("div", { class: each.silent ? "reply silent" : "reply", id: idOf(each.time, each.session, each.event) },
    element("p", each.prompt ? "prompt" : "", each.prompt || element("em", "", /briefing|session.?start/i.test(each.event) ? "The briefing" : "No prompt is logged")),
    details(each.when, each.event),
    each.silent
      ? quiet(`Silent. ${each.silent}`)
      : element("details", "", element("summary", "", `Told ${count(each.tokens, "token")}`), givenText(each.html)));
  const tokensOf = (entries) => entries.reduce((sum, each) => sum + each.tokens, 0);
  const session = ([key, entries]) => element("div", { class: "card narrow", id: idOf("told", key) },
    details(element("strong", "", entries[0].host), projectLabel(entries[0].project), `session ${entries[0].session.slice(0, 13)}`, count(tokensOf(entries), "token")),
    entries.map(reply));
  const silences = log.filter((each) => each.silent).length;
  return [
    element("h2", "", `What the agent was told on this machine since ${log.at(-1).when}`),
    element("div", "tiles", tile(log.length - silences, "Times told"), tile(silences, "Silences"), tile(tokensOf(log), "Tokens")),
    paged("told", [...Map.groupBy(log, (each) => `${each.host} ${each.session}`)], 30, session),
  ];
}

function taskCard(task, project) {
  return element("div", { class: "card", id: idOf("task", task.status, task.path, task.line && task.title) },
    link({ note: task.path, line: task.line }, task.title),
    (task.reason || task.blockers) && element("p", "error", [task.reason, task.blockers && `Waits for ${task.blockers.join(", ")}`].filter(Boolean).join(". ")),
    task.problem && element("p", "warning", withCode(task.problem)),
    details(
      task.status?.replace("-", " "),
      task.priority && element("span", task.priority, task.priority),
      task.due && element("span", task.overdue ? "overdue" : "", `${task.overdue ? "overdue since" : "due"} ${task.due}`),
      task.repeat,
      task.owner && `@${task.owner}`,
      task.project !== project && projectLabel(task.project),
      task.line && `${task.path}:${task.line}`));
}

async function boardView({ project }) {
  const limit = limitOf("board", isNarrow() ? 10 : 100), { columns, unreadable } = await load("board", { project, limit });
  return [
    unreadable.map(({ path, problem }) => element("p", "notice error", link({ note: path }, path), " is not on the board: ", withCode(problem))),
    columns.every((each) => !each.total) && quiet(withCode("No tasks yet. Add one with `vault task add`, or as a checkbox in a note.")),
    element("div", "board", columns.map(({ status, total, cards }) => element("div", { id: idOf("column", status), "data-status": status },
      element("h2", "", `${status.replace("-", " ")} `, element("span", "quiet", number(total))),
      cards.map((task) => taskCard(task, project)),
      total > limit && moreButton("board", limit, total)))),
  ];
}

async function countsView() {
  const { counts, types } = await load("counts");
  return [
    element("h2", "", "Counts"),
    element("div", "tiles", Object.entries(counts).map(([label, value]) => tile(value, label))),
    element("h2", "", "Types"),
    element("div", "tiles", paged("types", Object.entries(types), 24, ([type, value]) => tile(value, dot(type), type))),
  ];
}

async function findingsView() {
  const findings = await load("findings");
  const placeLink = (cited) => {
    const [, note, line] = cited.match(/(.*):(\d+)$/);
    return element("p", "line", link({ note, line }, cited));
  };
  const finding = ({ level, path, message, fix, places }) => element("div", { class: "card narrow", id: idOf(path, message) },
    element("strong", level, `${level} `),
    path?.endsWith(".md") ? link({ note: path, line: message.match(/^line (\d+)/)?.[1] }, path) : path,
    " ", withCode(message), fix && quiet(withCode(fix)),
    places.length > 0 && element("details", "",
      element("summary", "", count(places.length, "more place")), paged(`places ${path} ${message}`, places, 20, placeLink)));
  return findings.length ? paged("findings", findings, 100, finding) : quiet("No problems found.");
}
