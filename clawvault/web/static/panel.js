// The panel beside a view: a note, or a statement with the turn that it came from.

const inShell = (text) => (/^[\w./:@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

// A line would otherwise break after an option's dashes.
const unbroken = (part) => (typeof part === "string" ? part.split(/(--\w+)/).map((each, place) => (place % 2 ? element("span", "option", each) : each)) : part);

function command(label, words, root) {
  return element("div", "command",
    element("code", "", ["vault ", words, root && ` --vault ${inShell(root)}`].flat().map(unbroken)),
    element("button", { class: "copy", "aria-label": `Copy the command to ${label}` }, "Copy"));
}

// The page only reads, so it offers the commands.
function mending({ id, correctAs, within }, what, root) {
  return id && [
    correctAs && [
      element("h3", "", "Correct it"),
      element("input", { id: "correction", placeholder: "What is true now", "aria-label": "What is true now", autocomplete: "off" }),
      command("correct it", [`remember ${correctAs} `, element("span", { id: "corrected" }), ` --supersedes ${id}${within}`], root),
    ],
    element("h3", "", `Forget ${what}`),
    command("forget it", `forget ${id}`, root),
  ];
}

// Left empty, the command is refused, and stores no placeholder. A space keeps a dash from starting an option.
function showCorrection() {
  if (byId("corrected")) byId("corrected").textContent = inShell(byId("correction").value.trim().replace(/^-/, " -"));
}

const STATES = { expired: "This has expired.", reinstated: "What superseded this has been forgotten, so it holds again." };

function lineage({ state, replaces = [], successor }) {
  return [
    state && state !== "current" && element("div", "notice",
      STATES[state] ?? `This was superseded${successor ? " by:" : "."}`, successor && entryRow(successor)),
    titled("It replaced", replaces.map((each) => entryRow(each))),
  ];
}

function noteView(note, root) {
  const article = rendered("article", note.html);
  for (const image of article.querySelectorAll("img")) {
    if (imageAddress(image.dataset.path)) image.src = imageAddress(image.dataset.path);
    else image.replaceWith(element("span", "unresolved", `[image left out of this export: ${image.alt}]`));
  }
  if (exported) article.querySelectorAll(".source").forEach((each) => exported.said[parseAddress(each.hash).said] || each.remove());
  return [
    element("h2", "", note.title),
    details(element("span", "", dot(note.type), note.type), note.date, note.path,
      element("a", { id: "neighbours", href: addressOf({ view: "graph", around: note.path, hops: 1 }) }, "Show its neighbours")),
    note.problem && element("p", "notice error", "It cannot be read in full: ", withCode(note.problem)),
    lineage({ ...note, replaces: [] }),
    element("dl", "", note.properties.map(([key, html]) => [element("dt", "", key), rendered("dd", html)])),
    article,
    lineage({ replaces: note.replaces }),
    element("h3", "", `Backlinks (${number(note.backlinks.length)})`),
    element("div", { id: "backlinks" }, paged(`backlinks ${note.path}`, note.backlinks, 50, ([path, title]) =>
      element("p", { class: "line", title: path }, link({ note: path }, title)))),
    mending(note, "it", root),
  ];
}

// A statement has lost its turn's markup, and may join sentences that stood apart there.
function placesOf(statement, text) {
  const places = [];
  // A list's numbers are not in the text.
  for (const sentence of statement.replace(/^\s*\d+[.)] /gm, "").split(/…|\n|\.{3}|; |(?<=[.!?:]) /)) {
    const words = sentence.match(/[\p{L}\p{N}]+/gu), from = places.at(-1)?.[1] ?? 0;
    const found = words && new RegExp(`${words.join("[^\\p{L}\\p{N}]+")}\\)*[.!?]?`, "u").exec(text.slice(from));
    if (found) places.push([from + found.index, from + found.index + found[0].length]);
  }
  return places;
}

function marked(turn, statement) {
  const places = placesOf(statement, turn.textContent), walker = document.createTreeWalker(turn, NodeFilter.SHOW_TEXT), nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  let end = turn.textContent.length;
  // From the end, so that cutting a node moves no place that is yet to be marked.
  for (const node of nodes.reverse()) {
    const start = end - node.length;
    for (const [first, last] of places.filter(([first, last]) => first < end && last > start).reverse()) {
      const range = new Range();
      range.setStart(node, Math.max(first - start, 0));
      range.setEnd(node, Math.min(last, end) - start);
      if (String(range) !== "\n") range.surroundContents(element("mark", ""));
    }
    end = start;
  }
  return turn;
}

// `passage` is what a search found in the turn.
function saidView(said, root, passage = "") {
  const { statement, messages } = said, wanted = statement ? rendered("p", statement.html).textContent : passage;
  const message = ({ id, speaker, html, when }) => element("div", id === said.turn ? "message own" : "message",
    details(element("strong", "", { user: "You", assistant: "The agent" }[speaker] ?? speaker), when),
    marked(rendered("div", html, { class: "turn", tabindex: "0" }), id === said.turn ? wanted : ""));
  return [
    statement ? rendered("h2", statement.html, "statement") : element("h2", "", "A turn of a conversation"),
    details(statement && [element("span", "", dot(statement.kind), statement.kind), statement.day], projectLabel(said.project) || "everywhere"),
    lineage(said),
    element("h3", "", statement ? "The turn that it came from" : "In its exchange"),
    messages?.length ? messages.map(message) : quiet(messages ? "No recorded turn is behind it." : "This export leaves out conversations."),
    statement && mending(said, "it", root),
    titled("Session", said.session ? [entryRow(said.session)] : []),
    titled(statement ? "Also kept from that turn" : "Its statements, to correct or forget one", said.observed.map((each) => entryRow(each))),
    titled("Where it stands", said.places.map(([path, line]) => element("p", "line", link({ note: path, line }, `${path}:${line}`)))),
    !statement && mending(said, "the whole turn", root),
  ];
}

// The part of the open note that the address names: a heading, a block, a footnote, or some lines.
function partOfNote({ note, at, line, last }) {
  if (line && /\.pdf$/i.test(note)) at = `page-${line}`;
  const article = byId("panel").querySelector("article"), range = new Range();
  if (!article) return;
  if (at) {
    const found = [...article.querySelectorAll("[data-anchor]")].find((each) => each.dataset.anchor === at || each.textContent === at);
    if (found) range.selectNodeContents(found);
    return found && { range, start: found };
  }
  const marks = [...article.querySelectorAll("[data-line]")].filter((each) => !each.closest(".footnotes"));
  const start = marks.findLast((each) => Number(each.dataset.line) <= Number(line));
  if (!start) return;
  const after = marks.find((each) => Number(each.dataset.line) > Number(last ?? line));
  range.selectNodeContents(article);
  range.setStartBefore(start);
  if (after) range.setEndBefore(after);
  return { range, start };
}

function markPart(wanted, { scroll }) {
  const part = partOfNote(wanted);
  CSS.highlights?.set("wanted", new Highlight(...(part ? [part.range] : [])));
  if (!scroll) return;
  byId("note").scrollTop = 0;
  const said = byId("panel").querySelector(".turn mark"), turn = said?.closest(".turn");
  if (said) turn.scrollTop += said.getBoundingClientRect().top - turn.getBoundingClientRect().top - 60;
  for (let fold = part?.start.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  if (part?.start.getBoundingClientRect().top > innerHeight * 0.7) part.start.scrollIntoView();
}
