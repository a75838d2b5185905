// The search view: what the agent would get for a question, and why.

const SIGNALS_SHOWN = 5;
let wordSearch;

const inTurn = (said, text) => ({ said, at: text.replace(/^.*?\b\w+: /s, "").trim().slice(0, 400) });

// What the agent gets, in which a turn opens at the words that were given of it.
function givenText(html) {
  const given = rendered("pre", html);
  const citations = [...given.children].filter((each) => /(^|\n)$/.test(each.previousSibling?.textContent ?? ""));
  for (const [place, citation] of citations.entries()) {
    const { said } = parseAddress(citation.hash), range = new Range();
    range.selectNodeContents(given);
    range.setStartAfter(citation);
    if (citations[place + 1]) range.setEndBefore(citations[place + 1]);
    if (said) citation.href = addressOf(inTurn(said, String(range)));
  }
  return given;
}

function passageLink({ path, line, text, title, type }) {
  const goal = path.endsWith(".jsonl") ? inTurn(`${path}:${line}`, text) : { note: path, line, last: line + text.split("\n").length - 1 };
  return element("a", { class: "result", href: addressOf(goal) }, dot(type), title, element("span", "quiet", ` ${path}:${line}`));
}

function contextView({ tokens, budget, profile, html, passages, meanings }) {
  const named = (name) => name.replaceAll("_", " ");
  const strongest = (signals) => Object.entries(signals).sort((a, b) => Math.abs(b[1]) - Math.abs(a[1])).slice(0, SIGNALS_SHOWN);
  const signal = ([name, amount]) =>
    element("abbr", { title: meanings[name] }, `${named(name)} ${amount > 0 ? "+" : ""}${amount.toFixed(1)}`);
  const why = (passage) => element("div", { class: "card", id: idOf(passage.key, passage.line) },
    passageLink(passage),
    rendered("p", passage.html),
    details(element("strong", "", `closeness ${passage.closeness.toFixed(2)}`), strongest(passage.signals).map(signal)));
  const shown = [...new Set(passages.flatMap((passage) => strongest(passage.signals).map(([name]) => name)))].sort();
  return element("div", "columns",
    element("div", "",
      element("h2", "", `${count(passages.length, "passage")}, in the ${profile} profile`),
      passages.length > 0 && element("details", { id: "signals" },
        element("summary", "", "What the numbers mean"),
        quiet("Closeness runs from 0 to about 1, and 0.4 is a clear match. Beside it are the signals that moved the passage most, each as the points that it added or took against an average candidate."),
        element("dl", "", shown.map((name) => [element("dt", "", named(name)), element("dd", "", meanings[name])]))),
      passages.toSorted((a, b) => b.score - a.score).map(why)),
    element("div", "",
      element("h2", "", `What the agent gets: ${number(tokens)} of ${number(budget)} tokens`),
      givenText(html)));
}

function exportedResults(question, project) {
  wordSearch ??= new WordSearch(exported.search, exported.graph.notes);
  const found = wordSearch.find(question).filter((each) => !project || !each.project || each.project === project);
  const asRead = (text) => text.replace(/!?\[\[(?:[^[\]|]*\||#)?([^[\]]*)\]\]/g, "$1").replace(/\*\*|^(?:[ \t>]|[-*+] |#+ |\[![\w-]+\][+-]?)+/gm, "");
  return [
    element("h2", "", `${count(found.length, "passage")}, as of ${exported.about.exported}`),
    quiet(withCode("Ranked by words, without what was superseded or had expired. To see what the agent would get, run `vault dashboard`.")),
    paged(`results ${question}`, found, 20, (passage) => element("div", "card narrow", passageLink(passage), element("p", "", asRead(passage.text)))),
  ];
}

async function searchView({ q, project, budget, profile }) {
  if (!q) return quiet("Type a question or a task above, and press Enter.");
  return exported ? exportedResults(q, project) : contextView(await load("context", { task: q, project, budget, profile }));
}
