// The force layout: links pull, notes push each other apart, and the middle draws everything in.

const LINK_LENGTH = 65;
const REPULSION = 150;
const GRAVITY = 0.07;
const FRICTION = 0.6;

// A quadtree whose cells know their weight and centre, so that a distant crowd pushes as one.
function cellOf(nodes, left, top, size) {
  const cell = { size, weight: nodes.length, x: 0, y: 0, parts: null };
  for (const node of nodes) {
    cell.x += node.x / nodes.length;
    cell.y += node.y / nodes.length;
  }
  if (nodes.length > 1 && size > 0.5) {
    const half = size / 2;
    const quarters = [[], [], [], []];
    for (const node of nodes) quarters[(node.x > left + half) + 2 * (node.y > top + half)].push(node);
    cell.parts = quarters.flatMap((inside, n) =>
      inside.length ? [cellOf(inside, left + (n % 2) * half, top + (n >> 1) * half, half)] : []);
  }
  return cell;
}

function push(node, cell, heat) {
  const dx = node.x - cell.x, dy = node.y - cell.y, squared = dx * dx + dy * dy;
  if (cell.parts && cell.size * cell.size > squared) {
    for (const part of cell.parts) push(node, part, heat);
  } else {
    const force = (REPULSION * heat * cell.weight) / Math.max(squared, 25);
    node.vx += dx * force;
    node.vy += dy * force;
  }
}

// One step. `heat` falls from 1 to 0 as the layout settles.
function stepLayout(nodes, links, heat) {
  const reach = nodes.reduce((most, node) => Math.max(most, Math.abs(node.x), Math.abs(node.y)), 1);
  const tree = cellOf(nodes, -reach, -reach, 2 * reach);
  for (const node of nodes) push(node, tree, heat);
  for (const [a, b] of links) {
    const dx = b.x + b.vx - a.x - a.vx, dy = b.y + b.vy - a.y - a.vy, length = Math.hypot(dx, dy) || 1;
    // Weaker between hubs, and the busier end gives way less, or a hub would be torn about.
    const pull = (((length - LINK_LENGTH) / length) * heat) / Math.min(a.degree, b.degree);
    const share = b.degree / (a.degree + b.degree);
    a.vx += dx * pull * share;
    a.vy += dy * pull * share;
    b.vx -= dx * pull * (1 - share);
    b.vy -= dy * pull * (1 - share);
  }
  for (const node of nodes) {
    // Unlinked notes are held closer, or they would drift to the rim and shrink the rest.
    const gravity = GRAVITY * heat * (node.degree ? 1 : 1.4);
    node.x += node.vx = (node.vx - node.x * gravity) * FRICTION;
    node.y += node.vy = (node.vy - node.y * gravity) * FRICTION;
  }
}

// A sunflower's spiral: evenly spread, and the same every time.
function startingPlace(rank) {
  const radius = 20 * Math.sqrt(rank + 0.5), angle = rank * Math.PI * (3 - Math.sqrt(5));
  return { x: radius * Math.cos(angle), y: radius * Math.sin(angle), vx: 0, vy: 0 };
}
