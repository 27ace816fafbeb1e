// Elements, markers, scales and labels. Users' text enters the page only as text nodes.

const FONT = 10.5; // pixels
// Corners and turn of each group's marker, in the order of figures/style.py; 0 is a circle.
const SHAPES = [[0], [3, 0], [4, 45], [4, 0], [3, 180], [5, 180], [6, 30], [5, 36], [3, 270], [3, 90], [5, 0], [6, 0]];

function element(tag, attributes = {}, ...children) {
  const node = tag.startsWith("svg:")
    ? document.createElementNS("http://www.w3.org/2000/svg", tag.slice(4))
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter((child) => child !== null));
  return node;
}

function numeral(value, decimals) {
  const digits = { minimumFractionDigits: decimals ?? 0, maximumFractionDigits: decimals ?? 12 };
  return value.toLocaleString("en", { ...digits, signDisplay: "negative" }).replace("-", "−");
}

function line(from, to, kind) {
  return element("svg:line", { x1: from.x, y1: from.y, x2: to.x, y2: to.y, class: kind });
}

function arrow(from, to, kind) {
  const angle = Math.atan2(to.y - from.y, to.x - from.x), size = Math.min(6, Math.hypot(to.x - from.x, to.y - from.y) / 3);
  const wing = (turn) => [to.x - size * Math.cos(angle + turn), to.y - size * Math.sin(angle + turn)];
  return element("svg:path", { d: `M${from.x},${from.y}L${to.x},${to.y}M${wing(0.4)}L${to.x},${to.y}L${wing(-0.4)}`, class: `arrow ${kind}` });
}

function symbol(style) {
  return element("svg:svg", { viewBox: "-6 -6 12 12", class: "symbol", "aria-hidden": true }, marker(0, 0, 4, style, ""));
}

function marker(x, y, radius, { colour, shape }, kind) {
  const [corners, turn] = SHAPES[shape];
  if (!corners) return element("svg:circle", { cx: x, cy: y, r: radius, fill: colour, class: kind });
  const points = Array.from({ length: corners }, (_, at) => {
    const angle = 2 * Math.PI * (at / corners + turn / 360);
    return [x + 1.3 * radius * Math.sin(angle), y - 1.3 * radius * Math.cos(angle)];
  });
  return element("svg:polygon", { points, fill: colour, class: kind });
}

function scaleFor(values, start, end, padding) {
  const low = values.reduce((a, b) => Math.min(a, b), 0), high = values.reduce((a, b) => Math.max(a, b), 0);
  const span = high - low || 1, inward = Math.sign(end - start) * padding;
  const place = (value) => start + inward + ((value - low) / span) * (end - start - 2 * inward);
  const power = 10 ** Math.floor(Math.log10(span / 8));
  const step = [1, 2, 5, 10].map((each) => each * power).find((each) => span / each <= 8);
  const ticks = [];
  const beyond = (0.6 * padding * span) / (Math.abs(end - start) - 2 * padding);
  for (let at = Math.ceil((low - beyond) / step); at * step <= high + beyond; at++) ticks.push(at * step);
  return { place, ticks };
}

// The outermost dot in each of many directions, in turn.
function outermost(dots, directions) {
  const found = Array.from({ length: directions }, (_, at) => {
    const angle = (2 * Math.PI * at) / directions, across = Math.cos(angle), up = Math.sin(angle);
    return dots.reduce((a, b) => ((b.x - a.x) * across + (b.y - a.y) * up > 0 ? b : a));
  });
  return [...new Set(found)];
}

// Sets each name beside its dot, or further off with a leader; a name with no room is left out.
class Labeller {
  constructor(frame, dots, font) {
    this.frame = frame;
    this.taken = [];
    this.keepOff(dots);
    this.ruler = document.createElement("canvas").getContext("2d");
    this.font = font;
  }

  label({ x, y, name }, kind, size = FONT) {
    const text = [...name].length > 32 ? `${[...name].slice(0, 20).join("")}…${[...name].slice(-10).join("")}` : name;
    this.ruler.font = `${size > FONT ? 700 : 400} ${size}px ${this.font}`;
    const width = this.ruler.measureText(text).width;
    for (const gap of [size > FONT ? 9 : 5, 14, 24, 36]) {
      for (const degrees of [0, 180, 270, 90, 330, 30, 210, 150, 300, 60, 240, 120]) {
        const across = Math.cos((degrees * Math.PI) / 180), down = Math.sin((degrees * Math.PI) / 180);
        const x2 = x + gap * across, y2 = y + gap * down;
        const left = x2 + ((Math.sign(Math.round(across * 4)) - 1) * width) / 2, top = y2 + ((down - 1) * size) / 2;
        if (!this.reserve([left, top, left + width, top + size])) continue;
        const words = element("svg:text", { x: left, y: top + 0.86 * size, "font-size": size, class: kind }, text);
        return gap < 10 ? [words] : [line({ x, y }, { x: x2, y: y2 }, "leader"), words];
      }
    }
    return [];
  }

  keepOff(dots) {
    for (const { x, y } of dots) this.taken.push([x - 3, y - 3, x + 3, y + 3]);
  }

  avoid(from, to) {
    for (let part = 0; part < 1; part += 0.03) {
      const x = from.x + part * (to.x - from.x), y = from.y + part * (to.y - from.y);
      this.taken.push([x - 1, y - 1, x + 1, y + 1]);
    }
  }

  reserve(box) {
    const [left, top, right, bottom] = box, { frame } = this;
    const isInside = left > frame.left && right < frame.right && top > frame.top && bottom < frame.bottom;
    const isFree = isInside && !this.taken.some((t) => left < t[2] + 1 && right > t[0] - 1 && top < t[3] && bottom > t[1]);
    if (isFree) this.taken.push(box);
    return isFree;
  }
}
