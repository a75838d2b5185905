// Where the data comes from: the server, or in an exported page the page itself.

const exported = JSON.parse(byId("data").textContent);
const accessKey = new URLSearchParams(location.search).get("key") ?? "";

class Unreachable extends Error {}

function apiAddress(name, parameters) {
  return `/api/${name}?${new URLSearchParams(Object.entries({ ...parameters, key: accessKey }).filter(([, value]) => value))}`;
}

const imageAddress = (path) => (exported ? exported.images[path] : apiAddress("image", { path }));

async function load(name, parameters = {}) {
  if (exported) return fromExport(name, parameters);
  const response = await fetch(apiAddress(name, parameters)).catch(() => { throw new Unreachable(); });
  const answer = await response.json().catch(() => ({ error: "The server failed. Its terminal says why." }));
  if (!response.ok || answer.error) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

function fromExport(name, { path, id, topic, project, limit }) {
  const isOwn = (item) => !project || item.project === project;
  if (name === "entries") {
    const all = exported.entries[topic], isAbout = (item) => isOwn(item) || item.mentions?.includes(project);
    const listed = (items) => ({ items: items.slice(0, limit), more: items.length > limit });
    return { ...listed(all.filter(isAbout)), everywhere: listed(all.filter((item) => item.everywhere && !isAbout(item))) };
  }
  if (name === "board") {
    const narrowed = ({ status, cards }) => ({ status, total: cards.filter(isOwn).length, cards: cards.filter(isOwn).slice(0, limit) });
    return { ...exported.board, columns: exported.board.columns.map(narrowed) };
  }
  const found = name === "note" ? exported.notes[path] : name === "said" ? exported.said[id] : exported[name];
  if (found) return found;
  throw new Error(name === "note" || exported.told
    ? "This export does not have that."
    : "This export leaves out prompts and conversations. To have them in it, export with `--with-conversations`.");
}
