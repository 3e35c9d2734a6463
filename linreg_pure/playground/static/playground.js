// The page keeps the points and draws. Every fitted number comes from the server.

import { Plane } from "./drawing.js";

const RATES = [1e-9, 1e-8, 3e-8, 1e-7, 3e-7, 1e-6, 1e-5, 1e-4, 1e-3, 3e-3, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3,
               0.5, 0.7, 1, 1.3, 1.6, 1.9, 2, 2.1, 2.5, 3];
const FIRST_RATE = 0.2;
const MILLISECONDS_PER_STEP = 90;
// An arrow key moves a point by this share of the picture, or with Shift by five times as much.
const NUDGE = 0.01;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };

const $ = (id) => document.getElementById(id);
const { samples, most_points: mostPoints } = await (await fetch("samples")).json();

let view = "line";
let points = [];  // each is [x, y]
let names = [];  // of x and y
let frame = null;  // what the server chose to show, kept while the points are edited
let chosen = 0;
let dragging = false;
let answer = null;  // the server's latest, with the points that it is for
let plane = null;
let step = 0;
let timer = null;

// ---- Asking the server ----

let isAsking = false;
let isStale = false;

function question() {
  return {
    x: points.map((point) => point[0]),
    y: points.map((point) => point[1]),
    frame,
    degree: Number($("degree").value),
    rate: RATES[$("rate").value],
    momentum: Number($("momentum").value),
    batch_size: Number($("batch").value),
    standardize: $("standardize").checked,
  };
}

// Ask about the latest state. Only one question is out at a time, so a drag builds no queue.
async function refresh() {
  isStale = true;
  if (isAsking) return;
  isAsking = true;
  document.body.setAttribute("aria-busy", "true");
  while (isStale) {
    isStale = false;
    const sent = question();
    const asked = { view, points: points.map((point) => [...point]), names };
    const reply = await ask(asked.view, sent);
    if (asked.view !== view || asked.names !== names) continue;
    if (reply.error) {
      $(`${view}-message`).textContent = reply.error;
      continue;
    }
    frame = reply.axes.frame;
    answer = { ...reply, ...asked };
    draw();
  }
  isAsking = false;
  document.body.setAttribute("aria-busy", "false");
}

async function ask(path, sent) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(sent) };
  try {
    return await (await fetch(path, request)).json();
  } catch {
    return { error: "The playground has stopped. Start it again in the terminal, and open the address that it prints." };
  }
}

// ---- Showing the answer ----

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function fillTable(id, rows = []) {
  $(id).replaceChildren(...rows.map((row) => element("tr", ...row.map((cell) => element("td", cell)))));
}

function showFigures({ equation = "", measures = [] }) {
  $(`${view}-equation`).textContent = equation;
  const pairs = measures.map(([name, value]) => element("div", element("dt", name), element("dd", value)));
  $(`${view}-measures`).replaceChildren(...pairs);
}

function draw() {
  if (answer?.view !== view) return;
  const message = $(`${view}-message`);
  if (message.textContent !== answer.message) message.textContent = answer.message;
  if (view === "line") drawLine();
  else drawDescent();
}

function drawLine() {
  const hadFocus = $("points").contains(document.activeElement);
  const { band = [], curve = [], fitted = [], leverages = [], rows = [] } = answer;
  plane = new Plane($("points"), answer.axes, ...names);
  if ($("band").checked) {
    const lows = band.map(([x, low]) => [x, low]);
    const highs = band.map(([x, , high]) => [x, high]);
    plane.path([...lows, ...highs.reverse()], "band", "polygon");
  }
  if ($("squares").checked) fitted.forEach((predicted, i) => plane.square(...answer.points[i], predicted));
  plane.path(curve, "fit");
  answer.points.forEach(([x, y], i) => {
    const dot = plane.dot(x, y, 3.5 + 8 * (leverages[i] ?? 0.2), i === chosen ? "point chosen" : "point");
    const description = `Point ${i + 1}: x ${x}, y ${y}` + (rows[i] ? `, leverage ${rows[i].at(-1)}` : "");
    dot.dataset.index = i;
    dot.setAttribute("role", "button");
    dot.setAttribute("aria-label", description);
    dot.setAttribute("tabindex", i === chosen ? 0 : -1);
    dot.appendChild(document.createElementNS(dot.namespaceURI, "title")).textContent = description;
    if (hadFocus && i === chosen) dot.focus({ preventScroll: true });
  });
  if (hadFocus && !answer.points.length) $("add").focus();
  showFigures(answer);
  fillTable("sums", answer.sums);
  fillTable("rows", rows);
  $("code").textContent = answer.code ?? "";
  $("add").disabled = points.length >= mostPoints;
  $("remove").disabled = !points.length;
}

function drawDescent() {
  const { frames = [], contours, costs } = answer;
  step = Math.max(Math.min(step, frames.length - 1), 0);
  const now = frames[step];
  const data = new Plane($("moving-line"), answer.axes, ...names);
  for (const [x, y] of answer.points) data.dot(x, y, 3.5, "dot");
  showFigures(now ?? {});
  $("code").textContent = now ? answer.code + now.call : "";
  $("step").disabled = step >= frames.length - 1;
  $("play").disabled = !now;
  if (!now) {
    $("contours").replaceChildren();
    $("costs").replaceChildren();
    return;
  }
  data.path(answer.best, "ghost");
  data.path(now.line, "fit");
  const bowl = new Plane($("contours"), contours.axes, "θ₀ (intercept)", "θ₁ (slope)");
  for (const ring of contours.rings) bowl.path(ring, "ring");
  for (const [x, y, text] of contours.labels) {
    bowl.dot(x, y, 2.5, "dot");
    bowl.label(x, y, text);
  }
  drawProgress(bowl, contours.path);
  const curve = new Plane($("costs"), costs.axes);
  curve.path(costs.path, "ghost");
  drawProgress(curve, costs.path);
}

function drawProgress(on, path) {
  on.path(path.slice(0, step + 1), "fit");
  if (path[step]) on.dot(...path[step], 5, "here");
}

// ---- Choosing the data ----

function fillChoices(id, titles, selected) {
  $(id).replaceChildren(...titles.map((title, i) => new Option(title, i, false, i === selected)));
}

function chooseSample() {
  const { columns, note } = samples[$("sample").value];
  const titles = columns.map(([name]) => name);
  fillChoices("x-column", titles, 0);
  fillChoices("y-column", titles, titles.length - 1);
  $("note").textContent = note;
  restorePoints();
}

function restorePoints() {
  const { columns } = samples[$("sample").value];
  const [xName, xs] = columns[$("x-column").value];
  const [yName, ys] = columns[$("y-column").value];
  names = [xName, yName];
  points = xs.map((x, i) => [x, ys[i]]).filter((point) => !point.includes(null));
  frame = null;
  chosen = 0;
  restart();
}

// ---- Editing the points ----

// Return the value at a share of an axis, with no more decimals than a pixel can tell apart.
function valueAt(axis, share) {
  const length = axis.end - axis.start;
  const value = axis.start + Math.min(Math.max(share, 0.01), 0.99) * length;
  const decimals = Math.ceil(-Math.log10(length / 500));
  return decimals > 100 ? value : Number(value.toFixed(Math.max(decimals, 0)));
}

function pointAt([across, up]) {
  return [valueAt(plane.axes.x, across), valueAt(plane.axes.y, up)];
}

function addPoint(shares) {
  if (points.length >= mostPoints) return false;
  chosen = points.push(pointAt(shares)) - 1;
  refresh();
  return true;
}

function removeChosen() {
  points.splice(chosen, 1);
  chosen = Math.max(Math.min(chosen, points.length - 1), 0);
  refresh();
}

// The points are drawn afresh as they change, so a double click is known by its time and its point.
let lastPress = { index: -1, time: 0 };
let pressedAt = [0, 0];

$("points").addEventListener("pointerdown", (event) => {
  if (!plane || event.button !== 0) return;
  const index = Number(event.target.dataset.index ?? -1);
  const shares = plane.sharesAt(event);
  pressedAt = [event.clientX, event.clientY];
  if (index >= 0 && index < points.length) {
    chosen = index;
    if (index === lastPress.index && event.timeStamp - lastPress.time < 400) {
      lastPress.index = -1;
      return removeChosen();
    }
    dragging = true;
    drawLine();
  } else if (shares.every((share) => share > 0 && share < 1)) {
    dragging = addPoint(shares);
  }
  lastPress = { index, time: event.timeStamp };
  if (dragging) $("points").setPointerCapture(event.pointerId);
});

$("points").addEventListener("pointermove", (event) => {
  const isJitter = lastPress.index >= 0 && Math.hypot(event.clientX - pressedAt[0], event.clientY - pressedAt[1]) < 3;
  if (!dragging || isJitter) return;
  lastPress.index = -1;
  points[chosen] = pointAt(plane.sharesAt(event));
  refresh();
});

for (const ending of ["pointerup", "pointercancel"]) {
  $("points").addEventListener(ending, () => { dragging = false; });
}

$("points").addEventListener("keydown", (event) => {
  if (!points.length) return;
  if (event.key in ARROWS) {
    ARROWS[event.key].forEach((direction, k) => {
      const axis = k ? plane.axes.y : plane.axes.x;
      const share = (points[chosen][k] - axis.start) / (axis.end - axis.start);
      if (direction) points[chosen][k] = valueAt(axis, share + direction * NUDGE * (event.shiftKey ? 5 : 1));
    });
    refresh();
  } else if (event.key === "PageDown" || event.key === "PageUp") {
    chosen = (chosen + (event.key === "PageDown" ? 1 : points.length - 1)) % points.length;
    drawLine();
  } else if (event.key === "Delete" || event.key === "Backspace") {
    removeChosen();
  } else {
    return;
  }
  event.preventDefault();
});

// ---- Stepping the descent ----

function pause() {
  clearInterval(timer);
  timer = null;
  $("play").textContent = "Play";
}

function takeStep() {
  step += 1;
  draw();
  if ($("step").disabled) pause();
}

function play() {
  if ($("step").disabled) step = 0;
  timer = setInterval(takeStep, MILLISECONDS_PER_STEP);
  $("play").textContent = "Pause";
}

function restart() {
  pause();
  step = 0;
  changeOption();
}

function changeOption() {
  $("degree-shown").value = $("degree").value;
  $("rate-shown").value = RATES[$("rate").value];
  $("rate").setAttribute("aria-valuetext", RATES[$("rate").value]);
  $("momentum-shown").value = $("momentum").value;
  refresh();
}

function show(name) {
  view = name;
  for (const each of ["line", "descent"]) {
    $(`${each}-view`).hidden = each !== name;
    $(`show-${each}`).setAttribute("aria-pressed", each === name);
  }
  restart();
}

async function copyCode() {
  getSelection().selectAllChildren($("code"));
  try {
    await navigator.clipboard.writeText($("code").textContent);
    $("copy").textContent = "Copied";
  } catch {
    $("copy").textContent = "Selected: press Ctrl-C";
  }
  setTimeout(() => { $("copy").textContent = "Copy"; }, 1500);
}

const clicks = {
  "show-line": () => show("line"),
  "show-descent": () => show("descent"),
  restore: restorePoints,
  add: () => plane && addPoint([0.2 + 0.6 * Math.random(), 0.2 + 0.6 * Math.random()]),
  remove: removeChosen,
  step: () => { pause(); takeStep(); },
  play: () => (timer ? pause() : play()),
  reset: restart,
  copy: copyCode,
};
for (const [id, action] of Object.entries(clicks)) $(id).addEventListener("click", action);
for (const id of ["degree", "rate", "momentum", "batch", "standardize"]) $(id).addEventListener("input", changeOption);
for (const id of ["squares", "band"]) $(id).addEventListener("input", draw);
for (const id of ["x-column", "y-column"]) $(id).addEventListener("input", restorePoints);
$("sample").addEventListener("input", chooseSample);
window.addEventListener("resize", draw);

$("rate").max = RATES.length - 1;
$("rate").value = RATES.indexOf(FIRST_RATE);
fillChoices("sample", samples.map((sample) => sample.title), 0);
chooseSample();
