// Which view and note are open. The address holds both, as `#view?note=path`, so Back works.

const VIEW_NAMES = ["graph", "search", "board", "timeline", "health"];
const graphView = new GraphView((path) => go({ note: path }));
const upToDate = new Set();
let cameFrom;

function place() {
  const [view, query] = location.hash.slice(1).split("?");
  return { view: VIEW_NAMES.includes(view) ? view : "graph", note: new URLSearchParams(query).get("note") };
}

function go(change) {
  const { view, note } = { ...place(), ...change };
  if (note && !byId("note").contains(document.activeElement)) cameFrom = document.activeElement;
  location.hash = note ? `${view}?${new URLSearchParams({ note })}` : view;
}

// Shows what `make` gives in `target`, unless a later call has overtaken it.
async function fill(target, make) {
  const turn = (target.turn = (target.turn ?? 0) + 1);
  if (!target.hasChildNodes()) target.append(quiet("Loading…"));
  const children = await make().catch((error) => [element("p", "error", error.message)]);
  if (turn === target.turn) replaceContent(target, children);
}

async function searchResults() {
  const task = byId("task").value.trim();
  if (!task) return [quiet("Type a question or a task above, and press Enter.")];
  if (exported) return wordSearchView(task);
  return contextView(await load("context", { task, budget: byId("budget").value, profile: byId("profile").value }));
}

async function loadGraph() {
  try {
    const data = await load("graph");
    byId("name").textContent = data.name;
    document.title = `${data.name} · ClawVault`;
    graphView.setData(data);
  } catch (error) {
    byId("shown").textContent = error.message;
  }
}

async function loadView(view) {
  if (upToDate.has(view)) return;
  upToDate.add(view);
  if (view === "graph") await loadGraph();
  else if (view === "search") await fill(byId("results"), searchResults);
  else await fill(byId(view), async () => ({ board: boardView, timeline: timelineView, health: healthView })[view](await load(view)));
}

async function show() {
  const { view, note } = place(), panel = byId("note");
  for (const name of VIEW_NAMES) byId(name).hidden = name !== view;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${view}` ? "page" : null;
  const isAnotherNote = note !== graphView.selected;
  panel.hidden = !note;
  graphView.select(note);
  if (isAnotherNote) {
    panel.scrollTop = 0;
    // The link that opened the note may have been drawn again since.
    (note ? panel : cameFrom?.isConnected ? cameFrom : linkTo(cameFrom?.dataset.note, byId(view)))?.focus();
  }
  await Promise.all([note && fill(panel, async () => noteView(await load("note", { path: note }))), loadView(view)]);
}

function search(event) {
  event.preventDefault();
  upToDate.delete("search");
  if (place().view === "search") show();
  else go({ view: "search" });
}

function setTheme(theme) {
  document.documentElement.dataset.theme = theme;
  byId("theme").textContent = theme === "dark" ? "Light" : "Dark";
  graphView.redraw();
}

byId("ask").onsubmit = byId("budget").onchange = byId("profile").onchange = search;
byId("theme").onclick = () => setTheme((localStorage.theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark"));
window.onhashchange = show;

document.onclick = (event) => {
  const link = event.target.closest("[data-note], nav a, #close");
  if (!link) return;
  event.preventDefault();
  go(link.matches("nav a") ? { view: link.hash.slice(1) } : { note: link.dataset.note });
};

document.onkeydown = (event) => {
  const isTyping = event.target.matches("input:not([type=checkbox]), select");
  if (event.key === "Escape") {
    if (isTyping) event.target.blur();
    else go({ note: null });
  } else if (!(isTyping || event.ctrlKey || event.metaKey || event.altKey)) {
    if (VIEW_NAMES[event.key - 1]) go({ view: VIEW_NAMES[event.key - 1] });
    if (event.key === "/") {
      event.preventDefault();
      byId("task").select();
    }
  }
};

setTheme(localStorage.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light"));
byId("options").hidden = Boolean(exported);
loadView("graph"); // It also has the vault's name.
show();
if (!exported) {
  watch(
    () => { upToDate.clear(); return show(); },
    (reachable) => Object.assign(byId("alert"), { hidden: reachable, textContent: "The server has stopped. Start it again with vault dashboard." }),
  );
}
