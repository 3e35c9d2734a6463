// Drawing on a pair of axes. All text is set as text, so a column's name is never read as markup.

const LEFT = 62, RIGHT = 12, TOP = 8, BOTTOM = 42;
// A browser may fail to draw a shape that reaches farther than this many pixels.
const FARTHEST = 1e6;

function shape(parent, tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return parent.appendChild(made);
}

export class Plane {
  // Empty the picture, and draw its axes. Each has a start, an end, and ticks at shares of its length.
  constructor(svg, axes, xLabel = axes.x.label, yLabel = axes.y.label) {
    const box = svg.getBoundingClientRect();
    this.svg = svg;
    this.axes = axes;
    this.width = Math.max(box.width - LEFT - RIGHT, 1);
    this.height = Math.max(box.height - TOP - BOTTOM, 1);
    svg.replaceChildren();
    const bottom = TOP + this.height;
    for (const [share, label] of axes.x.ticks) {
      const x = LEFT + share * this.width;
      shape(svg, "line", { x1: x, x2: x, y1: TOP, y2: bottom, class: "grid" });
      shape(svg, "text", { x, y: bottom + 16, class: "middle" }, label);
    }
    for (const [share, label] of axes.y.ticks) {
      const y = bottom - share * this.height;
      shape(svg, "line", { x1: LEFT, x2: LEFT + this.width, y1: y, y2: y, class: "grid" });
      shape(svg, "text", { x: LEFT - 5, y: y + 4, class: "end" }, label);
    }
    shape(svg, "text", { x: LEFT + this.width / 2, y: bottom + 35, class: "middle" }, xLabel);
    const upright = `translate(11 ${TOP + this.height / 2}) rotate(-90)`;
    shape(svg, "text", { transform: upright, class: "middle" }, yLabel);
    const area = { x: LEFT, y: TOP, width: this.width, height: this.height };
    shape(svg, "rect", { ...area, class: "border" });
    shape(shape(svg, "clipPath", { id: `${svg.id}-area` }), "rect", area);
    this.inside = shape(svg, "g", { "clip-path": `url(#${svg.id}-area)` });
  }

  pixels(x, y) {
    const share = (value, axis) => (value - axis.start) / (axis.end - axis.start);
    const across = LEFT + share(x, this.axes.x) * this.width;
    const down = TOP + (1 - share(y, this.axes.y)) * this.height;
    return [across, down].map((value) => Math.min(Math.max(value, -FARTHEST), FARTHEST));
  }

  // Return how far across and up the picture a pointer is, each from 0 to 1 if it is inside.
  sharesAt(event) {
    const box = this.svg.getBoundingClientRect();
    const across = (event.clientX - box.left - LEFT) / this.width;
    return [across, 1 - (event.clientY - box.top - TOP) / this.height];
  }

  path(points, kind, tag = "polyline") {
    const places = points.map(([x, y]) => this.pixels(x, y).join()).join(" ");
    return shape(this.inside, tag, { points: places, class: kind });
  }

  dot(x, y, radius, kind) {
    const [cx, cy] = this.pixels(x, y);
    return shape(this.inside, "circle", { cx, cy, r: radius, class: kind });
  }

  // Draw the square whose side runs from a point to its prediction, reaching toward the middle.
  square(x, y, predicted) {
    const [across, own] = this.pixels(x, y);
    const [, other] = this.pixels(x, predicted);
    const side = Math.abs(own - other);
    const left = across > LEFT + this.width / 2 ? across - side : across;
    shape(this.inside, "rect", { x: left, y: Math.min(own, other), width: side, height: side, class: "square" });
  }

  label(x, y, text) {
    const [across, down] = this.pixels(x, y);
    shape(this.inside, "text", { x: across + 6, y: down - 6 }, text);
  }
}
