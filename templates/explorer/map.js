// Page 1's map, redrawn from the data that pcareport/write/explorer.py puts in the page.

const MOST_DRAWN = 5000; // more dots would add no ink; the search still finds every row
const ALL_NAMED_UP_TO = 60, NAMED_OF_MANY = 12;
const REACH = 14; // pixels within which the pointer picks a dot
const MARGIN = { left: 38, right: 1, top: 1, bottom: 18 };

// Case, width, spaces and the two kana make no difference to a search.
function folded(text) {
  const hiragana = (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60);
  return text.normalize("NFKC").toLowerCase().replace(/\s/g, "").replace(/[\u30a1-\u30f6]/g, hiragana);
}

class Explorer {
  constructor(figure, data) {
    this.data = data;
    this.plane = [...data.plane];
    this.rows = this.dotsOf(data.rows, false);
    this.means = this.dotsOf(data.means, true);
    const every = Math.ceil(this.rows.length / MOST_DRAWN);
    this.drawn = this.rows.filter((dot, at) => dot.highlighted || (data.rowsDrawn && at % every === 0));
    this.found = [];
    this.build(figure);
    new ResizeObserver(() => this.stage.clientWidth !== this.width && this.draw()).observe(this.stage);
    document.fonts.ready.then(() => this.draw());
    this.draw();
  }

  dotsOf(cloud, isMean) {
    const { groups, scale, colours } = this.data, before = cloud?.before;
    return (cloud?.points[0] ?? []).map((_, at) => {
      const code = isMean ? at : cloud.codes?.[at], group = groups[code];
      const colour = (!isMean && scale?.shades[code]) || (groups.length || scale ? colours.other : colours.plain);
      return {
        name: cloud.names[at] ?? "",
        scores: cloud.points.map((axis) => axis[at]),
        before: before && before[0][at] !== null ? before.map((axis) => axis[at]) : null,
        highlighted: cloud.highlighted.includes(at),
        style: group ?? { colour, shape: 0 },
        about: isMean ? this.data.words.mean : group?.name,
        isMean,
      };
    });
  }

  build(figure) {
    const { words, axes } = this.data;
    const isNamed = [...this.rows, ...this.means].some((dot) => dot.name);
    const search = element("input", { type: "search", placeholder: words.search, "aria-label": words.search, autocomplete: "off" });
    search.addEventListener("input", () => this.find(search.value));
    search.addEventListener("keydown", (event) => {
      const step = { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (step && !event.isComposing) this.step(this.found, step, event);
    });
    this.choosers = [words.across, words.up].map((label, side) => {
      const options = axes.map((axis, at) => element("option", { value: at }, axis.name));
      const chooser = element("select", { "aria-label": label }, ...options);
      chooser.addEventListener("change", () => this.choose(side, Number(chooser.value)));
      return chooser;
    });
    const labels = [words.across, words.up].map((label, side) => element("label", {}, label, this.choosers[side]));

    this.svg = element("svg:svg", { tabindex: 0, role: "application", "aria-label": words.keys });
    this.svg.addEventListener("pointermove", (event) => this.point(event));
    this.svg.addEventListener("pointerdown", (event) => this.point(event));
    this.svg.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.show(this.sought));
    this.svg.addEventListener("keydown", (event) => this.walk(event));
    this.card = element("div", { class: "card", role: "tooltip", "aria-live": "polite", hidden: "" });
    this.poles = element("div", { class: "poles" });
    this.stage = element("div", { class: "stage" }, this.svg, this.poles, this.card);
    this.hint = isNamed ? words.hint : words.plain_hint;
    this.status = element("p", { class: "status", role: "status" }, this.hint);
    this.ends = element("div", { class: "ends" });
    const tools = element("div", { class: "tools" }, isNamed ? search : null, ...labels);
    figure.prepend(element("div", { class: "explorer" }, tools, this.status, this.legend(), this.stage, this.ends));
    figure.classList.add("explored");
  }

  legend() {
    const { groups, scale } = this.data;
    const keys = groups.map((group) => element("span", {}, symbol(group), group.name));
    if (scale) {
      const ramp = element("i", { style: `background: linear-gradient(90deg, ${scale.shades})` });
      keys.push(element("span", {}, `${scale.title}　${scale.ends[0]}`, ramp, scale.ends[1]));
    }
    const isNamedInPlace = this.means.length && !this.data.outlined && !scale;
    return element("div", { class: "legend" }, ...(isNamedInPlace ? [] : keys));
  }

  choose(side, axis) {
    if (this.plane[1 - side] === axis) this.plane[1 - side] = this.plane[side];
    this.plane[side] = axis;
    this.draw();
  }

  find(text) {
    const wanted = folded(text), { words } = this.data;
    const dots = wanted ? [...this.means, ...this.rows] : [];
    this.found = dots.filter((dot) => (dot.key ??= folded(dot.name)).includes(wanted));
    this.found.sort((a, b) => a.key.length - b.key.length);
    const count = this.found.length;
    this.sought = count === 1 || this.found[0]?.key === wanted ? this.found[0] : undefined;
    const result = count > 1 ? words.several.replaceAll("#", numeral(count)) : (this.found[0]?.name ?? words.none);
    this.status.textContent = wanted ? result : this.hint;
    // Dots stay where they are while one types, unless the frame must grow for a hidden row.
    if (this.data.rowsDrawn) this.annotate();
    else this.draw();
  }

  draw() {
    const width = (this.width = this.stage.clientWidth), height = Math.max(320, Math.round(0.68 * width));
    if (!width) return;
    const frame = (this.frame = { left: MARGIN.left, right: width - MARGIN.right, top: MARGIN.top, bottom: height - MARGIN.bottom });
    this.caption();
    const framed = [...(this.data.rowsDrawn ? this.rows : [...this.drawn, ...this.found]), ...this.means];
    const places = framed.flatMap((dot) => (dot.before ? [dot.scores, dot.before] : [dot.scores]));
    const tips = this.tips(places);
    const along = (side) => [...places, ...tips].map((scores) => scores[this.plane[side]]);
    const across = scaleFor(along(0), frame.left, frame.right, tips.length ? 0.1 * width : 28);
    const up = scaleFor(along(1), frame.bottom, frame.top, 20 + Math.max(...[...this.poles.children].map((pole) => pole.offsetHeight)));
    const at = (scores) => ({ x: across.place(scores[this.plane[0]]), y: up.place(scores[this.plane[1]]) });
    for (const dot of [...this.rows, ...this.means]) Object.assign(dot, at(dot.scores));
    this.attributes = tips.map((tip, index) => ({ ...at(tip), name: this.data.attributes.names[index] }));

    const origin = (this.origin = { x: across.place(0), y: up.place(0) }), count = this.drawn.length;
    const radius = count < 100 ? 3.2 : count < 1000 ? 2.5 : 1.7, opacity = count < 300 ? 0.85 : 0.5;
    this.notes = element("svg:g");
    this.ring = element("svg:circle", { r: 8, class: "ring" });
    this.svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.svg.replaceChildren(
      element("svg:rect", { x: frame.left, y: frame.top, width: frame.right - frame.left, height: frame.bottom - frame.top, class: "frame" }),
      line({ x: frame.left, y: origin.y }, { x: frame.right, y: origin.y }, "frame"),
      line({ x: origin.x, y: frame.top }, { x: origin.x, y: frame.bottom }, "frame"),
      ...across.ticks.map((tick) => element("svg:text", { x: across.place(tick), y: frame.bottom + 13, class: "tick" }, numeral(tick))),
      ...up.ticks.map((tick) => element("svg:text", { x: frame.left - 5, y: up.place(tick) + 3, class: "tick side" }, numeral(tick))),
      ...this.outlines(),
      ...this.attributes.map((tip) => arrow(origin, tip, "")),
      ...this.drawn.filter((dot) => dot.before).map((dot) => arrow(at(dot.before), dot, dot.highlighted ? "move ours" : "move")),
      element("svg:g", { class: "dots", "fill-opacity": this.means.length ? 0.6 * opacity : opacity }, ...this.drawn.map((dot) => marker(dot.x, dot.y, radius, dot.style, "dot"))),
      ...this.means.map((dot) => marker(dot.x, dot.y, 5, dot.style, "mean")),
      element("svg:text", { transform: `translate(9 ${frame.bottom / 2}) rotate(-90)`, class: "tick" }, this.data.axes[this.plane[1]].title),
      this.notes,
      this.ring,
    );
    this.choosers.forEach((chooser, side) => (chooser.value = this.plane[side]));
    this.annotate();
  }

  // The variables' arrows, stretched to reach about as far as the dots.
  tips(places) {
    const points = this.data.attributes?.points ?? [[]];
    const tips = points[0].map((_, at) => points.map((axis) => axis[at]));
    const reach = (some, side) => some.reduce((most, each) => Math.max(most, Math.abs(each[this.plane[side]])), 1e-300);
    const factor = 0.8 * Math.sqrt((reach(places, 0) / reach(tips, 0)) * (reach(places, 1) / reach(tips, 1)));
    return tips.map((tip) => tip.map((value) => value * factor));
  }

  outlines() {
    const groups = this.data.outlined ? this.data.groups : [];
    return groups.flatMap((group) => {
      const members = this.drawn.filter((dot) => dot.style === group);
      if (members.length < 3) return [];
      return element("svg:polygon", { points: outermost(members, 90).map(({ x, y }) => [x, y]), fill: group.colour, class: "outline" });
    });
  }

  // Left and right are captioned under the frame; up and down inside it, to be read level.
  caption() {
    const [across, up] = this.plane.map((at) => this.data.axes[at]);
    const end = (lines, kind) => element("p", { class: kind }, ...lines.map((text) => element("span", {}, text)));
    this.ends.replaceChildren(end(across.low, "low"), end([across.title], "title"), end(across.high, "high"));
    this.poles.replaceChildren(end(up.high, "high"), end(up.low, "low"));
  }

  // Names and rings: first what was searched for, then the highlighted, then as many as fit.
  annotate() {
    const found = this.found.slice(0, 500), ours = [...this.means, ...this.drawn].filter((dot) => dot.highlighted);
    const isFew = this.drawn.length <= ALL_NAMED_UP_TO;
    const labeller = new Labeller(this.frame, [...(isFew ? this.drawn : []), ...this.means, ...found], getComputedStyle(this.svg).fontFamily);
    for (const { offsetLeft: x, offsetTop: y, offsetWidth, offsetHeight } of this.poles.children) {
      labeller.taken.push([x, y, x + offsetWidth, y + offsetHeight]);
    }
    for (const tip of this.attributes) labeller.avoid(this.origin, tip);
    const named = new Set();
    const labels = (dots, kind, size) => dots.flatMap((dot) => (!dot.name || named.has(dot) ? [] : (named.add(dot), labeller.label(dot, kind, size))));
    this.notes.replaceChildren(
      ...found.map((dot) => marker(dot.x, dot.y, 4, dot.style, "found")),
      ...ours.map((dot) => element("svg:circle", { cx: dot.x, cy: dot.y, r: dot.isMean ? 9 : 6.5, class: "ours" })),
      ...labels(found.slice(0, NAMED_OF_MANY * 2), "name found", FONT + 1),
      ...labels(ours.slice(0, NAMED_OF_MANY * 2), "name ours", FONT + 1),
      ...labels(this.means.slice(0, ALL_NAMED_UP_TO), "name mean", this.means.length > NAMED_OF_MANY ? FONT : FONT + 1.5),
      ...labels(this.attributes, "name attribute"),
    );
    if (!isFew) labeller.keepOff(this.drawn);
    this.notes.append(...labels(isFew ? this.drawn : outermost(this.drawn, NAMED_OF_MANY), "name"));
    this.svg.classList.toggle("searched", found.length > 0);
    this.show(this.sought);
  }

  get reachable() {
    return [...new Set([...this.means, ...this.found, ...this.drawn])];
  }

  point(event) {
    const box = this.svg.getBoundingClientRect(), zoom = this.width / box.width;
    const x = (event.clientX - box.left) * zoom, y = (event.clientY - box.top) * zoom;
    const distance = (dot) => Math.hypot(dot.x - x, dot.y - y);
    const nearest = this.reachable.reduce((a, b) => (distance(b) < distance(a) ? b : a));
    this.show(distance(nearest) <= REACH ? nearest : this.sought);
  }

  walk(event) {
    if (event.key === "Escape") this.show(undefined);
    const [side, step] = { ArrowRight: ["x", 1], ArrowLeft: ["x", -1], ArrowDown: ["y", 1], ArrowUp: ["y", -1] }[event.key] ?? [];
    if (side) this.step(this.reachable.sort((a, b) => a[side] - b[side]), step, event);
  }

  step(dots, step, event) {
    const at = dots.indexOf(this.shown);
    this.show(dots.at(at < 0 ? Math.min(step, 0) : (at + step) % dots.length));
    event.preventDefault();
  }

  show(dot) {
    this.shown = dot;
    this.card.hidden = !dot;
    this.ring.style.display = dot ? "" : "none";
    if (!dot) return;
    const scores = this.plane.map((at) => element("span", { class: "score" }, `${this.data.axes[at].name}　${numeral(dot.scores[at], this.data.axes[at].decimals)}`));
    this.card.replaceChildren(element("b", {}, dot.name), element("span", {}, dot.about ? symbol(dot.style) : null, dot.about ?? ""), ...scores);
    this.ring.setAttribute("cx", dot.x);
    this.ring.setAttribute("cy", dot.y);
    const { offsetWidth: width, offsetHeight: height } = this.card;
    this.card.style.left = `${Math.max(0, Math.min(dot.x - width / 2, this.width - width))}px`;
    this.card.style.top = `${dot.y > height + 16 ? dot.y - height - 14 : dot.y + 14}px`;
  }
}

const mapFigure = document.getElementById("figure-map");
const mapData = JSON.parse(document.getElementById("explorer-data").textContent);
if (mapFigure && mapData) new Explorer(mapFigure, mapData);
