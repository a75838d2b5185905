// Building elements. Text from the vault goes in as a text node, or as the server's rendering, in which it is escaped.

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const isNarrow = () => matchMedia("(max-width: 50rem)").matches;

// `attributes` may be just a class.
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === "object" ? attributes : { class: attributes })) {
    if (value) made.setAttribute(name, value);
  }
  made.append(...children.flat(Infinity).filter(Boolean));
  return made;
}

const rendered = (tag, innerHTML, attributes = "") => Object.assign(element(tag, attributes), { innerHTML });
const quiet = (...text) => element("p", "quiet", ...text);
const details = (...parts) => element("p", "details quiet", parts.flat().filter(Boolean).map((part) => element("span", "", part)));
const withCode = (text) => text.split("`").map((part, place) => (place % 2 ? element("code", "", part) : part));
const titled = (title, items) => items.length > 0 && [element("h3", "", title), items];

// An id by which a row is known again when its list has changed.
const idOf = (...parts) => `row${[...parts.join()].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 2 ** 44, 7)}`;

// Changes only what differs, so that the selection, the focus and each scroll position stay.
function update(target, children) {
  libraries.Idiomorph.morph(target, [...element("div", "", children).childNodes], {
    morphStyle: "innerHTML",
    callbacks: { beforeAttributeUpdated: (name) => name !== "open" && name !== "value" },
  });
}

// How much of each long list the reader has asked to see.
const limits = new Map();
const limitOf = (list, first) => limits.get(list) ?? first;

function moreButton(list, shown, total) {
  const step = Math.max(shown, 100);
  const label = total ? `Show ${number(Math.min(total - shown, step))} more of ${number(total)}` : "Show more";
  return element("button", { class: "more", "data-list": list, "data-limit": shown + step }, label);
}

function paged(list, items, first, show) {
  const limit = limitOf(list, first);
  return [items.slice(0, limit).map(show), items.length > limit && moreButton(list, limit, items.length)];
}

const TYPE_COLOURS = {
  person: "#22a7c9", project: "#35a860", decision: "#ec7a2c", lesson: "#d9ae1c", task: "#5b83f0",
  commitment: "#e0507a", preference: "#b06ae0", fact: "#2bb59b", handoff: "#8f7fd1", rule: "#d9483b",
  observations: "#a08b73", backlog: "#8ca3b8", note: "#8d949e", entity: "#c9789f", session: "#6f9e6a", conversation: "#7fa9c9",
  blocked: "#d9483b", cause: "#d9ae1c", answer: "#7fa9c9", "left open": "#e0507a",
};

function colourOf(type) {
  if (Object.hasOwn(TYPE_COLOURS, type)) return TYPE_COLOURS[type];
  const hue = [...type].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 360, 7);
  return `hsl(${hue} 50% 55%)`;
}

// A drawing, since the page's policy allows no style attribute.
const dot = (type) => rendered("span", `<svg viewBox="0 0 2 2"><circle cx="1" cy="1" r="1" fill="${colourOf(type)}"/></svg>`, "dot");
