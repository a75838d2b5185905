// Building elements. Text from the vault only ever goes in as a text node.

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.flat().filter((child) => child || child === 0));
  return made;
}

function noteLink(path, ...children) {
  const link = element("a", "", ...children);
  link.href = "#";
  link.dataset.note = path;
  return link;
}

// Keyboard focus stays on its link.
function replaceContent(target, children) {
  const focused = target.contains(document.activeElement) && document.activeElement.dataset.note;
  target.replaceChildren(...children.filter(Boolean));
  if (focused) linkTo(focused, target)?.focus();
}

const linkTo = (path, within) => [...within.querySelectorAll("[data-note]")].find((link) => link.dataset.note === path);

const TYPE_COLOURS = {
  person: "#22a7c9", project: "#35a860", decision: "#ec7a2c", lesson: "#d9ae1c", task: "#5b83f0",
  commitment: "#e0507a", preference: "#b06ae0", fact: "#2bb59b", handoff: "#8f7fd1", rule: "#d9483b",
  observations: "#a08b73", backlog: "#8ca3b8", note: "#8d949e", entity: "#c9789f", session: "#6f9e6a", conversation: "#7fa9c9",
};

function colourOf(type) {
  if (Object.hasOwn(TYPE_COLOURS, type)) return TYPE_COLOURS[type];
  const hue = [...type].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 360, 7);
  return `hsl(${hue} 50% 55%)`;
}

function dot(type) {
  const made = element("span", "dot");
  made.style.background = colourOf(type);
  return made;
}
