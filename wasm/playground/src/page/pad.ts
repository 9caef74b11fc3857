// A square to draw on, with a mouse, a pen or a finger.

import { html } from "./dom.ts";

const SIDE = 360;
const PEN = 22;

/** As in the UCI digits: a drawing fills the height, has a thick line, and is averaged in blocks. */
const BLOCK = 4;
const THICKNESS = 0.18;
const WIDEST = 0.75;

type Point = [x: number, y: number];

function trace(context: CanvasRenderingContext2D, strokes: Point[][], lineWidth: number): void {
  Object.assign(context, { lineWidth, lineCap: "round", lineJoin: "round" });
  context.beginPath();
  for (const stroke of strokes) {
    context.moveTo(...(stroke[0] as Point));
    for (const point of stroke) context.lineTo(...point);
  }
  context.stroke();
}

function spanOf(values: number[]): [middle: number, length: number] {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return [(low + high) / 2, Math.max(high - low, 1)];
}

/** The ink in each of size × size cells, from 0 to 1, once the strokes are centred and scaled. */
function inkOf(strokes: Point[][], size: number): Float32Array {
  const side = size * BLOCK;
  const [midX, width] = spanOf(strokes.flat().map(([x]) => x));
  const [midY, height] = spanOf(strokes.flat().map(([, y]) => y));
  const zoomY = (side * (1 - THICKNESS)) / height;
  const zoomX = Math.min(zoomY, (side * (WIDEST - THICKNESS)) / width);
  const fit = ([x, y]: Point): Point => [
    side / 2 + (x - midX) * zoomX,
    side / 2 + (y - midY) * zoomY,
  ];

  const context = html("canvas", { width: side, height: side }).getContext(
    "2d",
  ) as CanvasRenderingContext2D;
  trace(
    context,
    strokes.map((stroke) => stroke.map(fit)),
    side * THICKNESS,
  );
  const { data } = context.getImageData(0, 0, side, side);
  return Float32Array.from({ length: size * size }, (_, cell) => {
    const corner = (Math.floor(cell / size) * side + (cell % size)) * BLOCK;
    let sum = 0;
    for (let y = 0; y < BLOCK; y++) {
      for (let x = 0; x < BLOCK; x++) sum += data[(corner + y * side + x) * 4 + 3] as number;
    }
    return sum / (255 * BLOCK * BLOCK);
  });
}

/** The pad and its button. Calls `onDrawn` after each stroke. */
export function makePad(size: number, onDrawn: (ink: Float32Array) => void): Element[] {
  const canvas = html("canvas", {
    width: SIDE,
    height: SIDE,
    role: "img",
    "aria-label": "Drawing pad",
  });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.strokeStyle = "#fff3d6";
  const strokes: Point[][] = [];

  function paint(): void {
    context.clearRect(0, 0, SIDE, SIDE);
    trace(context, strokes, PEN);
  }

  function extend({ offsetX, offsetY }: PointerEvent): void {
    const zoom = SIDE / canvas.clientWidth;
    strokes.at(-1)?.push([offsetX * zoom, offsetY * zoom]);
    paint();
  }

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    strokes.push([]);
    extend(event);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (canvas.hasPointerCapture(event.pointerId)) extend(event);
  });
  canvas.addEventListener("lostpointercapture", () => {
    if (strokes.length > 0) onDrawn(inkOf(strokes, size));
  });

  const clear = html("button", { type: "button" }, "Clear");
  clear.addEventListener("click", () => {
    strokes.length = 0;
    paint();
  });
  return [canvas, clear];
}
