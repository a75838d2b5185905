// The graph view: which notes it shows, and drawing and steering them.

const MOST_DRAWN = 1200;
const MOST_LISTED = 50;
const MOST_LABELS = 70;

class GraphView {
  notes = new Map();
  hiddenTypes = new Set();
  nodes = [];
  links = [];
  camera = { x: 0, y: 0, zoom: 1, follows: true };
  heat = 0;

  constructor(open) {
    this.canvas = byId("canvas");
    new ResizeObserver(() => this.redraw()).observe(this.canvas);
    byId("filter").oninput = byId("hops").onchange = () => this.choose(true);
    this.listenToPointer(open);
    this.canvas.onkeydown = (event) => this.onKey(event);
  }

  setData({ notes, links }) {
    const before = this.notes;
    const all = notes.map(([path, title, type, tags]) =>
      Object.assign(before.get(path) ?? {}, { path, title, type, tags, neighbours: [] }));
    for (const [a, b] of links) {
      all[a].neighbours.push(all[b]);
      all[b].neighbours.push(all[a]);
    }
    all.sort((a, b) => b.neighbours.length - a.neighbours.length);
    this.notes = new Map(all.map((note) => [note.path, note]));
    this.showTypes(all);
    this.choose(before.size === 0);
  }

  select(path) {
    if (path === this.selected) return;
    this.selected = path;
    if (byId("hops").value !== "0") this.choose(true);
    else if (this.notes.has(path) && !this.nodes.includes(this.notes.get(path))) this.choose(false);
    this.redraw();
  }

  showTypes(all) {
    const focused = document.activeElement.dataset.type;
    const groups = [...Map.groupBy(all, (note) => note.type)].sort((a, b) => b[1].length - a[1].length);
    byId("types").replaceChildren(...groups.map(([type, notes]) => {
      const box = Object.assign(element("input"), { type: "checkbox", checked: !this.hiddenTypes.has(type) });
      box.dataset.type = type;
      box.onchange = () => {
        this.hiddenTypes[box.checked ? "delete" : "add"](type);
        this.choose(true);
      };
      if (type === focused) queueMicrotask(() => box.focus());
      return element("label", "", box, dot(type), type, element("span", "quiet", number(notes.length)));
    }));
  }

  // The open note's neighbourhood, nearest first; or every note, best linked first.
  candidates() {
    const centre = this.notes.get(this.selected), hops = Number(byId("hops").value);
    if (!centre || !hops) return [...this.notes.values()];
    const near = new Set([centre]);
    for (let hop = 0; hop < hops; hop++) {
      for (const note of [...near]) note.neighbours.forEach((other) => near.add(other));
    }
    return [...near];
  }

  choose(isNewView) {
    const wanted = byId("filter").value.trim().toLowerCase();
    const matching = this.candidates().filter((note) => !this.hiddenTypes.has(note.type) && (wanted.startsWith("#")
      ? note.tags.some((tag) => tag.startsWith(wanted.slice(1)))
      : note.title.toLowerCase().includes(wanted)));
    this.nodes = matching.slice(0, MOST_DRAWN);
    const open = matching.findIndex((note) => note.path === this.selected);
    if (open >= MOST_DRAWN) this.nodes[MOST_DRAWN - 1] = matching[open];
    const drawn = new Set(this.nodes);
    this.links = [];
    this.nodes.forEach((node, rank) => {
      if (isNewView || node.x === undefined) Object.assign(node, startingPlace(rank));
      const neighbours = node.neighbours.filter((other) => drawn.has(other));
      node.degree = neighbours.length;
      for (const other of neighbours) if (node.path < other.path) this.links.push([node, other]);
    });
    byId("shown").textContent = matching.length > MOST_DRAWN
      ? `Showing ${number(MOST_DRAWN)} of ${number(matching.length)} notes. Filter, or look around a note, for the rest.`
      : `${number(matching.length)} notes, ${number(this.links.length)} links`;
    replaceContent(byId("hubs"), this.nodes.slice(0, MOST_LISTED).map((node) =>
      element("li", "", dot(node.type), noteLink(node.path, node.title))));
    this.camera.follows ||= isNewView;
    this.heat = isNewView ? 1 : Math.max(this.heat, 0.1);
    this.redraw();
  }

  redraw() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      if (!this.canvas.clientWidth) return;
      const isStill = matchMedia("(prefers-reduced-motion)").matches;
      for (const until = performance.now() + 12; this.heat > 0.01 && (isStill || performance.now() < until);) {
        stepLayout(this.nodes, this.links, (this.heat *= 0.975));
      }
      if (this.camera.follows) this.fit();
      this.draw();
      this.canvas.setAttribute("aria-busy", this.heat > 0.01);
      if (this.heat > 0.01) this.redraw();
    });
  }

  fit() {
    const span = (axis) => [Math.min(0, ...this.nodes.map((n) => n[axis])), Math.max(0, ...this.nodes.map((n) => n[axis]))];
    const [left, right] = span("x"), [top, bottom] = span("y"), { clientWidth, clientHeight } = this.canvas;
    const zoom = Math.min((clientWidth * 0.84) / (right - left + 1), (clientHeight * 0.9) / (bottom - top + 1), 2);
    Object.assign(this.camera, { x: (left + right) / 2, y: (top + bottom) / 2, zoom });
  }

  draw() {
    const { canvas, camera } = this, pen = canvas.getContext("2d");
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    for (const node of this.nodes) {
      node.left = (node.x - camera.x) * camera.zoom + canvas.clientWidth / 2;
      node.top = (node.y - camera.y) * camera.zoom + canvas.clientHeight / 2;
      node.radius = Math.min(4 + 1.6 * Math.sqrt(node.degree), 20) * Math.min(Math.max(camera.zoom, 0.45), 1.2);
    }
    const focus = this.hovered ?? this.nodes.find((node) => node.path === this.selected);
    const ink = getComputedStyle(canvas).color;
    const stroke = (links, opacity) => {
      Object.assign(pen, { strokeStyle: ink, globalAlpha: opacity });
      // One by one: a single path with thousands of crossings is many times slower to fill.
      for (const [a, b] of links) {
        pen.beginPath();
        pen.moveTo(a.left, a.top);
        pen.lineTo(b.left, b.top);
        pen.stroke();
      }
    };
    const lit = this.links.filter((link) => link.includes(focus));
    stroke(this.links, this.links.length > 500 ? 0.07 : 0.18);
    stroke(lit, 0.7);
    pen.globalAlpha = 1;
    for (const node of this.nodes) {
      pen.fillStyle = colourOf(node.type);
      pen.beginPath();
      pen.arc(node.left, node.top, node.radius, 0, 2 * Math.PI);
      pen.fill();
    }
    if (focus) {
      pen.lineWidth = 2;
      pen.beginPath();
      pen.arc(focus.left, focus.top, focus.radius + 3, 0, 2 * Math.PI);
      pen.stroke();
    }
    this.drawLabels(pen, ink, new Set([...(focus ? [focus] : []), ...lit.flat(), ...this.nodes]));
  }

  // In the order given, each on the first side of its note where it covers nothing.
  drawLabels(pen, ink, nodes) {
    const halo = getComputedStyle(document.body).backgroundColor, { clientWidth, clientHeight } = this.canvas;
    Object.assign(pen, { font: "12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
    Object.assign(pen, { fillStyle: ink, strokeStyle: halo, lineJoin: "round", lineWidth: 3 });
    const inSight = [...nodes].filter(({ left, top }) => left > 0 && top > 0 && left < clientWidth && top < clientHeight);
    // In a crowd there is no free place, so a few labels go over the dots.
    const isCrowd = inSight.length > 300;
    const dots = isCrowd ? [] : inSight.map((node) => ({ x: node.left, y: node.top, half: node.radius, reach: node.radius }));
    const labels = [];
    for (const node of inSight) {
      const text = node.title.length > 28 ? `${node.title.slice(0, 27)}…` : node.title;
      const half = pen.measureText(text).width / 2 + 2, reach = 7, gap = node.radius + 4;
      const isClear = ({ x, y }, boxes) =>
        boxes.every((box) => Math.abs(box.x - x) >= box.half + half || Math.abs(box.y - y) >= box.reach + reach);
      const places = [[0, gap + reach], [0, -gap - reach], [gap + half, 0], [-gap - half, 0]]
        .map(([right, down]) => ({ x: Math.min(Math.max(node.left + right, half), clientWidth - half), y: node.top + down }))
        .filter((place) => isClear(place, labels));
      const mustShow = node === this.hovered || node.path === this.selected;
      const place = places.find((each) => isClear(each, dots)) ?? (mustShow && places[0]);
      if (!place) continue;
      pen.strokeText(text, place.x, place.y);
      pen.fillText(text, place.x, place.y);
      if (labels.push({ ...place, half, reach }) >= (isCrowd ? MOST_LABELS / 4 : MOST_LABELS)) break;
    }
  }

  move(right, down, factor = 1) {
    const { camera } = this;
    camera.x += right / camera.zoom;
    camera.y += down / camera.zoom;
    Object.assign(camera, { zoom: Math.min(Math.max(camera.zoom * factor, 0.05), 8), follows: false });
    this.redraw();
  }

  onKey(event) {
    const moves = {
      ArrowLeft: [-60, 0], ArrowRight: [60, 0], ArrowUp: [0, -60], ArrowDown: [0, 60],
      "+": [0, 0, 1.25], "=": [0, 0, 1.25], "-": [0, 0, 0.8],
    };
    if (event.ctrlKey || event.metaKey || !(event.key === "0" || event.key in moves)) return;
    event.preventDefault();
    if (event.key === "0") this.camera.follows = true;
    else this.move(...moves[event.key]);
    this.redraw();
  }

  listenToPointer(open) {
    const { canvas } = this;
    const under = (event) => this.nodes.find((node) =>
      Math.hypot(node.left - event.offsetX, node.top - event.offsetY) < node.radius + 3);
    let dragged = 0;
    canvas.onpointerdown = () => { dragged = 0; };
    canvas.onpointermove = (event) => {
      if (event.buttons) {
        dragged += Math.hypot(event.movementX, event.movementY);
        this.move(-event.movementX, -event.movementY);
      } else if (under(event) !== this.hovered) {
        this.hovered = under(event);
        canvas.style.cursor = this.hovered ? "pointer" : "";
        this.redraw();
      }
    };
    canvas.onpointerleave = () => {
      this.hovered = undefined;
      this.redraw();
    };
    canvas.onclick = (event) => dragged < 4 && under(event) && open(under(event).path);
    canvas.onwheel = (event) => {
      event.preventDefault();
      // The point under the pointer stays where it is.
      const x = event.offsetX - canvas.clientWidth / 2, y = event.offsetY - canvas.clientHeight / 2;
      this.move(x, y, Math.exp(-event.deltaY / 500));
      this.move(-x, -y);
    };
  }
}
