// Showing what the address names, and keeping it in step with the vault.

const tabs = [...document.querySelectorAll("nav a")];
const viewOf = (tab) => parseAddress(tab.hash).view;
// What fills each pane of a view, by the pane's id.
const VIEWS = {
  projects: { projects: projectsView },
  told: { told: toldView },
  search: { results: searchView },
  board: { board: boardView },
  timeline: { timeline: timelineView },
  health: { counts: countsView, findings: findingsView },
};
const graphView = new GraphView((note) => go({ note }));
let about, version, cameFrom, shownPlace, onMove;
let hasFailed = false;

function go(change, { replace } = {}) {
  const before = place(), isOpening = change.note || change.said;
  if (isOpening && !byId("note").contains(document.activeElement)) cameFrom = document.activeElement;
  const isWithinNote = change.at && !isOpening;
  const next = { ...before, ...((isOpening || isWithinNote) && CLOSED), ...(isWithinNote && { note: before.note }), ...change };
  if (next.hops && (next.note || before.note)) next.around = change.around ?? next.note ?? before.note;
  if (replace || addressOf(next) === location.hash) {
    history.replaceState(visit, "", addressOf(next));
  } else {
    leaveVisit();
    history.pushState(null, "", addressOf(next));
    enterVisit();
  }
  return arrive(before, { isMoved: Boolean(isOpening || change.at) });
}

// Brings the fields, the focus and the panel's scroll position in line with a new address.
async function arrive(before, { isMoved, kept }) {
  const now = place(), entered = visit, wasOpen = before.note || before.said;
  for (const [name, id] of Object.entries({ q: "task", filter: "filter", hops: "hops", budget: "budget", profile: "profile" })) {
    if (now[name] !== before[name] && byId(id).value !== now[name]) byId(id).value = now[name] ?? "";
  }
  shownPlace = now;
  onMove?.();
  const loads = show();
  if (isMoved && !kept) byId("note").focus({ preventScroll: true });
  else if (wasOpen && !now.note && !now.said) cameFrom?.focus({ preventScroll: true });
  await loads.panel;
  if (entered === visit && isMoved) markPart(now, { scroll: !kept });
  await loads.view;
  if (entered === visit && kept) returnTo(kept);
}

// Shows in `target` what `make` gives for `subject`, unless it is there already or a later call overtakes this one.
function fill(target, subject, make) {
  const wanted = { key: JSON.stringify([subject, version, [...limits]]) };
  if (target.wanted?.key === wanted.key) return target.filling;
  const isSameSubject = target.subject === JSON.stringify(subject);
  if (!isSameSubject) {
    target.replaceChildren(element("p", "quiet loading", target.dataset.wait ?? "Loading…"));
    target.subject = null;
  }
  target.wanted = wanted;
  return (target.filling = (async () => {
    const children = await make().catch((error) => {
      if (!(error instanceof Unreachable)) return element("p", "notice", withCode(error.message));
      [hasFailed, target.wanted] = [true, null];
    });
    if (target.wanted !== wanted) return target.wanted && target.filling;
    if (isSameSubject) update(target, children);
    else target.replaceChildren(...element("div", "", children).childNodes);
    target.subject = JSON.stringify(subject);
    target.classList.remove("stale");
    showCorrection();
  })());
}

async function panelView({ note, said, at }) {
  if (said) return saidView(await load("said", { id: said }), about.root, at);
  return noteView(await load("note", { path: note }).catch((error) => {
    throw error.status === 404 ? new Error(`${note} is not in the vault. It may have been deleted, moved or forgotten.`) : error;
  }), about.root);
}

let graphData = {};

async function showGraph() {
  if (graphData.version !== version) graphData = { version, loading: load("graph").then((data) => graphView.setData(data)) };
  try {
    await graphData.loading;
    graphView.show(place());
    byId("hubs").classList.remove("stale");
  } catch (error) {
    graphData = {};
    if (error instanceof Unreachable) hasFailed = true;
    else byId("shown").textContent = error.message;
  }
}

function show() {
  const now = place(), { view, project, note, said } = now;
  for (const tab of tabs) {
    byId(viewOf(tab)).hidden = viewOf(tab) !== view;
    tab.ariaCurrent = viewOf(tab) === view ? "page" : null;
    tab.href = addressOf({ view: viewOf(tab), project });
  }
  byId("project").value = project ?? "";
  byId("note").hidden = !(note || said);
  const subject = view === "search" ? [project, now.q, now.budget, now.profile] : [view !== "health" && project];
  const panes = Object.entries(VIEWS[view] ?? {});
  return {
    panel: (note || said) && fill(byId("panel"), [note, said, said && now.at], () => panelView(now)),
    view: view === "graph" ? showGraph() : Promise.all(panes.map(([id, make]) => fill(byId(id), subject, () => make(now, about)))),
  };
}

async function showAbout() {
  about = await load("about");
  byId("name").textContent = about.name;
  document.title = `${about.name} · ClawVault`;
  const sorted = about.projects.toSorted((a, b) => a.title.localeCompare(b.title));
  const options = [new Option("All projects", ""), ...sorted.map(({ slug, title }) => new Option(title, slug))];
  // Replacing the options would shut the list under the reader's hand.
  if (element("div", "", options).innerHTML !== byId("project").innerHTML) byId("project").replaceChildren(...options);
  byId("project").hidden = !sorted.length;
}

// An address may name no view, as that of a link in a new tab does.
function openAddress(before) {
  const { view, note } = place(), usual = about.projects.some((each) => each.sessions) && !note ? "projects" : "graph";
  const kept = enterVisit();
  if (!tabs.some((tab) => viewOf(tab) === view)) history.replaceState(visit, "", addressOf({ ...place(), view: before.view ?? usual }));
  return arrive(before, { isMoved: Boolean(note || place().said), kept });
}

async function catchUp(latest) {
  const isFirst = !about, isChanged = latest !== version;
  await showAbout();
  [version, hasFailed] = [latest, false];
  // What is out of sight may hold something that has been forgotten since.
  for (const pane of [...Object.values(VIEWS).flatMap(Object.keys), "hubs", "panel"].map(byId)) {
    if (isChanged && !isFirst && pane.closest("[hidden]")) pane.classList.add("stale");
  }
  const showing = isFirst ? openAddress({}) : Promise.all(Object.values(show()));
  // One reading at a time, but a slow one that the reader has left holds nothing up.
  await Promise.race([showing, new Promise((moved) => { onMove = moved; })]);
}

async function watch() {
  for (;;) {
    let problem = "";
    try {
      const latest = await load("version");
      if (latest !== version || hasFailed) await catchUp(latest);
    } catch (error) {
      problem = error instanceof Unreachable
        ? "The server has stopped, so this may be out of date. Start it again with `vault dashboard`."
        : error.message;
    }
    byId("alert").hidden = !problem;
    update(byId("alert"), withCode(problem));
    await new Promise((wake) => setTimeout(wake, 1000));
  }
}

function setTheme(theme) {
  document.documentElement.dataset.theme = theme;
  byId("theme").textContent = theme === "dark" ? "Light" : "Dark";
  graphView.drawing.redraw();
}

const results = () => [...document.querySelectorAll("section:not([hidden]) :is(.result, #hubs a)")];

byId("ask").onsubmit = async (event) => {
  event.preventDefault();
  const typed = byId("task").value;
  await go({ view: "search", q: typed.trim() });
  if (document.activeElement === byId("task") && byId("task").value.trim() === typed.trim()) results()[0]?.focus();
};
for (const name of ["budget", "profile", "project", "hops"]) byId(name).onchange = () => go({ [name]: byId(name).value });
byId("filter").oninput = () => go({ filter: byId("filter").value }, { replace: true });
byId("close").onclick = () => go(CLOSED);
byId("theme").onclick = () => setTheme((localStorage.theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark"));
byId("panel").oninput = showCorrection;

addEventListener("popstate", () => {
  leaveVisit();
  if (about) openAddress(shownPlace);
});

document.onclick = async (event) => {
  const { target } = event, followed = target.closest("a[href^='#']");
  if (followed && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) {
    event.preventDefault();
    const change = parseAddress(followed.hash);
    // On a phone the panel would hide the view that was asked for.
    go({ ...(change.view && isNarrow() && CLOSED), ...(change.around && { filter: null }), ...(change.filter && { hops: null }), ...change });
  } else if (target.matches(".more")) {
    limits.set(target.dataset.list, Number(target.dataset.limit));
    show();
  } else if (target.matches(".copy")) {
    await navigator.clipboard.writeText(target.previousSibling.textContent);
    target.textContent = "Copied";
    setTimeout(() => { target.textContent = "Copy"; }, 1500);
  }
};

document.onkeydown = (event) => {
  const { key, target } = event, isTyping = target.matches("input:not([type=checkbox]), select");
  const step = { ArrowDown: 1, ArrowUp: -1 }[key], tab = tabs.find((each) => each.dataset.key === key);
  if (!about || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (key === "Escape") {
    if (isTyping) target.blur();
    else go(CLOSED);
  } else if (step && (results().includes(target) || target.matches("#task, #filter"))) {
    results()[results().indexOf(target) + step]?.focus();
  } else if (key === "Enter" && target === byId("filter")) {
    results()[0]?.click();
  } else if (tab && !isTyping) {
    go({ view: viewOf(tab) });
  } else if (key === "/" && !isTyping) {
    byId("task").select();
  } else {
    return;
  }
  event.preventDefault();
};

history.scrollRestoration = "manual";
setTheme(localStorage.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light"));
if (exported) {
  byId("options").hidden = true;
  Object.assign(byId("exported"), { hidden: false, textContent: `An export of ${exported.about.exported}. The vault may have changed since.` });
  catchUp("exported");
} else {
  watch();
}
