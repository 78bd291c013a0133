// Marking a figure on its page. The form's four number fields hold the box, so it works from the keyboard too.

const GRIP_PIXELS = 8;
const canvas = /** @type {SVGSVGElement} */ (document.querySelector(".page-canvas"));
const outline = /** @type {SVGRectElement} */ (canvas.querySelector(".chosen"));
const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (document.getElementById(`id_${name}`));
const sides = ["left", "top", "right", "bottom"].map(field);
const currentBox = () => sides.map((side) => Number(side.value));

function draw() {
  const [left, top, right, bottom] = currentBox();
  const rectangle = { x: left, y: top, width: Math.max(0, right - left), height: Math.max(0, bottom - top) };
  for (const [name, value] of Object.entries(rectangle)) outline.setAttribute(name, String(value));
}

/** @param {number[]} corners Two opposite corners, in either order. */
function setBox([x0, y0, x1, y1]) {
  [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)].forEach((value, index) => {
    sides[index].value = value.toFixed(1);
  });
  draw();
}

/** @param {PointerEvent} event */
function onPage(event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(canvas.getScreenCTM()?.inverse());
  const { width, height } = canvas.viewBox.baseVal;
  return [Math.min(Math.max(x, 0), width), Math.min(Math.max(y, 0), height)];
}

/** The sides of the box that are under the pointer, as indices. @param {number[]} point */
function grippedSides(point) {
  const reach = GRIP_PIXELS / (canvas.getScreenCTM()?.a ?? 1);
  const box = currentBox();
  const near = point.every((value, axis) => value > box[axis] - reach && value < box[axis + 2] + reach);
  return near ? [0, 1, 2, 3].filter((side) => Math.abs(point[side % 2] - box[side]) < reach) : [];
}

/** @param {Element} passage */
function takeCaption(passage) {
  const text = passage.textContent ?? "";
  field("caption").value = text;
  field("number").value ||= text.match(/^fig(?:ure)?\.?\s*([A-Z]?\d+)/i)?.[1] ?? "";
}

/** @type {{ start: PointerEvent, box: number[], moving: number[], moved: boolean } | null} */
let drag = null;

canvas.addEventListener("pointerdown", (start) => {
  if (start.button !== 0) return;
  const point = onPage(start);
  const gripped = grippedSides(point);
  drag = gripped.length
    ? { start, box: currentBox(), moving: gripped, moved: false }
    : { start, box: [...point, ...point], moving: [2, 3], moved: false };
  canvas.setPointerCapture(start.pointerId);
});

canvas.addEventListener("pointermove", (event) => {
  const point = onPage(event);
  if (!drag) {
    const gripped = grippedSides(point);
    canvas.style.cursor = gripped.length > 1 ? "move" : (["ew-resize", "ns-resize"][gripped[0] % 2] ?? "");
    return;
  }
  drag.moved ||= Math.hypot(event.clientX - drag.start.clientX, event.clientY - drag.start.clientY) > 3;
  if (!drag.moved) return;
  for (const side of drag.moving) drag.box[side] = point[side % 2];
  setBox(drag.box);
});

canvas.addEventListener("pointerup", () => {
  const pressed = drag?.start.target;
  if (!drag?.moved && pressed instanceof Element && pressed.matches(".passage")) takeCaption(pressed);
  drag = null;
});

for (const side of sides) side.addEventListener("input", draw);
draw();
if (sides[0].value) outline.scrollIntoView({ block: "nearest", behavior: "instant" });
