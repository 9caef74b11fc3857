import type { Curves } from "../protocol.ts";
import { html, svg } from "./dom.ts";

const HEIGHT = 190;
const MARGIN = { left: 46, right: 14, top: 8, bottom: 22 };
const COLORS = 4;

type Extent = [low: number, high: number];

const label = (value: number) => `${Number(value.toPrecision(4))}`;

function extentOf(values: number[]): Extent {
  const finite = values.filter(Number.isFinite);
  if (finite.length === 0) return [0, 1];
  const low = finite.reduce((a, b) => Math.min(a, b));
  const high = finite.reduce((a, b) => Math.max(a, b));
  return low < high ? [low, high] : [low - 1, high + 1];
}

/** About `count` round numbers within the extent. */
function ticks([low, high]: Extent, count: number, leastStep = 0): number[] {
  const rough = Math.max((high - low) / count, leastStep);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((factor) => factor * unit >= rough) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

function scale([low, high]: Extent, from: number, to: number) {
  return (value: number) => from + ((value - low) / (high - low)) * (to - from);
}

/** Lifts the pen at each value that is not finite. */
function pathOf(ys: number[], xOf: (i: number) => number): string {
  const steps = ys.map((y, i) => {
    const command = Number.isFinite(ys[i - 1]) ? "L" : "M";
    return Number.isFinite(y) ? `${command}${xOf(i).toFixed(1)} ${y.toFixed(1)}` : "";
  });
  return steps.join("");
}

/** A line chart and its legend. */
export function drawCurves({ series, range, log }: Curves, width: number): Element[] {
  const heights = series.map(([, values]) => (log ? values.map(Math.log10) : values));
  const last = Math.max(1, ...heights.map((values) => values.length - 1));
  const [low, high] = extentOf(heights.flat());
  const room = (high - low) / 50;
  const ys: Extent = log
    ? [Math.floor(low), Math.max(high, Math.floor(low) + 1)]
    : [low - room, high + room];
  const [from = 0, to = from] = range ?? [];
  const xs: Extent = [from, to === from ? from + last : to];

  const [left, right] = [MARGIN.left, width - MARGIN.right];
  const x = scale(xs, left, right);
  const y = scale(ys, HEIGHT - MARGIN.bottom, MARGIN.top);
  const color = (i: number) => `series-${i % COLORS}`;

  const rows = ticks(ys, 5, log ? 1 : 0).flatMap((tick) => [
    svg("path", { class: "grid", d: `M${left} ${y(tick)}H${right}` }),
    svg(
      "text",
      { x: left - 8, y: y(tick) + 4, "text-anchor": "end" },
      label(log ? 10 ** tick : tick),
    ),
  ]);
  const columns = ticks(extentOf(xs), width / 60, range ? 0 : 1).map((tick) =>
    svg("text", { x: x(tick), y: HEIGHT - 4, "text-anchor": "middle" }, label(tick)),
  );
  const lines = heights.map((values, i) => {
    const d = pathOf(values.map(y), scale([0, last], left, right));
    return svg("path", { class: `line ${color(i)}`, d });
  });
  const legend = series.map(([name], i) => html("li", { class: color(i) }, name));
  return [
    svg("svg", { viewBox: `0 0 ${width} ${HEIGHT}` }, ...rows, ...columns, ...lines),
    html("ul", { class: "legend" }, ...legend),
  ];
}
