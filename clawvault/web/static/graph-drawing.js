// The graph on its canvas. d3 lays it out, and turns drags, wheels and pinches into the camera's position.

const MOST_LABELS = 70;
// The best linked notes lie where the dots are thickest, and are the ones to name.
const LABELS_OVER_DOTS = 8;
const SETTLED = 0.01;

class GraphDrawing {
  nodes = [];
  links = [];
  camera = libraries.zoomIdentity;
  // Until the reader moves the camera, it keeps every note in sight.
  follows = true;

  constructor(open) {
    const { forceSimulation, forceManyBody, forceX, forceY, select, zoom } = libraries;
    // Unlinked notes are held closer, or they would drift to the rim and shrink the rest.
    const gravity = (node) => (node.degree ? 0.07 : 0.1);
    this.layout = forceSimulation().stop().alphaDecay(0.025)
      .force("apart", forceManyBody().strength(-150))
      .force("x", forceX().strength(gravity))
      .force("y", forceY().strength(gravity));
    this.canvas = byId("canvas");
    this.zoom = zoom().scaleExtent([0.03, 8]).clickDistance(4).on("zoom", ({ transform, sourceEvent }) => {
      this.camera = transform;
      this.canvas.dataset.zoom = transform.k.toFixed(2);
      if (!sourceEvent) return;
      this.follows = false;
      this.redraw();
    });
    this.steered = select(this.canvas).call(this.zoom);
    new ResizeObserver(() => this.redraw()).observe(this.canvas);
    this.canvas.onkeydown = (event) => this.onKey(event);
    this.listenToPointer(open);
  }

  show(nodes, isNewView) {
    const drawn = new Set(nodes), before = [this.nodes.length, this.links.length].join();
    this.nodes = nodes;
    this.links = [];
    for (const node of nodes) {
      if (isNewView) node.x = node.y = node.vx = node.vy = NaN;
      const neighbours = node.neighbours.filter((other) => drawn.has(other));
      node.degree = neighbours.length;
      for (const other of neighbours) if (node.path < other.path) this.links.push([node, other]);
    }
    const pull = libraries.forceLink(this.links.map(([source, target]) => ({ source, target }))).distance(65);
    this.layout.force("links", null).nodes(nodes).force("links", pull);
    if (isNewView) this.layout.alpha(1);
    else if (before !== [nodes.length, this.links.length].join()) this.layout.alpha(Math.max(this.layout.alpha(), 0.1));
    this.follows ||= isNewView;
    this.redraw();
  }

  redraw() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      if (!this.canvas.clientWidth) return;
      const isStill = matchMedia("(prefers-reduced-motion)").matches, isMoving = () => this.layout.alpha() > SETTLED;
      for (const until = performance.now() + 12; isMoving() && (isStill || performance.now() < until);) this.layout.tick();
      if (this.follows) this.fit();
      this.draw();
      this.canvas.setAttribute("aria-busy", isMoving());
      if (isMoving()) this.redraw();
    });
  }

  fit() {
    const span = (axis) => [Math.min(0, ...this.nodes.map((n) => n[axis])), Math.max(0, ...this.nodes.map((n) => n[axis]))];
    const [left, right] = span("x"), [top, bottom] = span("y"), { clientWidth, clientHeight } = this.canvas;
    const scale = Math.min((clientWidth * 0.84) / (right - left + 1), (clientHeight * 0.86) / (bottom - top + 1), 2);
    this.zoom.transform(this.steered, libraries.zoomIdentity
      .translate(clientWidth / 2, clientHeight / 2).scale(scale).translate(-(left + right) / 2, -(top + bottom) / 2));
  }

  draw() {
    const { canvas, camera } = this, pen = canvas.getContext("2d");
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    for (const node of this.nodes) {
      [node.left, node.top] = camera.apply([node.x, node.y]);
      node.radius = Math.min(4 + 1.6 * Math.sqrt(node.degree), 20) * Math.min(Math.max(camera.k, 0.45), 1.2);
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
    stroke(lit, lit.length > 40 ? 0.15 : 0.7);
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
      const mustShow = node === this.hovered || node.path === this.selected || labels.length < LABELS_OVER_DOTS;
      const place = places.find((each) => isClear(each, dots)) ?? (mustShow && places[0]);
      if (!place) continue;
      pen.strokeText(text, place.x, place.y);
      pen.fillText(text, place.x, place.y);
      if (labels.push({ ...place, half, reach }) >= (isCrowd ? MOST_LABELS / 4 : MOST_LABELS)) break;
    }
  }

  onKey(event) {
    const [right, down] = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] }[event.key] ?? [0, 0];
    const factor = { "+": 1.25, "=": 1.25, "-": 0.8 }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || !(right || down || factor || event.key === "0")) return;
    event.preventDefault();
    this.follows = event.key === "0";
    this.zoom.translateBy(this.steered, right / this.camera.k, down / this.camera.k);
    this.zoom.scaleBy(this.steered, factor ?? 1);
    this.redraw();
  }

  listenToPointer(open) {
    const under = (event) => {
      const gap = (node) => Math.hypot(node.left - event.offsetX, node.top - event.offsetY) - node.radius;
      return this.nodes.filter((node) => gap(node) < (event.pointerType === "touch" ? 14 : 3)).sort((a, b) => gap(a) - gap(b))[0];
    };
    const hover = (node) => {
      if (node === this.hovered) return;
      this.hovered = node;
      this.canvas.style.cursor = node ? "pointer" : "";
      this.redraw();
    };
    this.canvas.onpointermove = (event) => event.buttons || hover(under(event));
    this.canvas.onpointerleave = () => hover(undefined);
    this.canvas.onclick = (event) => { if (under(event)) open(under(event).path); };
  }
}
