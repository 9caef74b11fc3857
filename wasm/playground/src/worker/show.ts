// `show`, as the page's help describes it.

import type { Content, Curves } from "../protocol.ts";
import * as np from "../vendor/weft/index.js";
import { withCpuCopies } from "./cpu.ts";
import { describe } from "./describe.ts";
import { publish } from "./outbox.ts";
import { pad } from "./pads.ts";
import { once, type Soon } from "./soon.ts";

type Named = Record<string, np.ArrayLike> | Map<string, np.ArrayLike> | np.Npz;

function entriesOf(named: Named): [string, np.ArrayLike][] {
  if (named instanceof Map || named instanceof np.Npz) return [...named];
  if (named?.constructor === Object) return Object.entries(named);
  throw new TypeError("show: needs values by name, as in { x, y }");
}

/** A function that shows what `make` makes of its arguments, under the title that precedes them. */
function titled<Args extends unknown[]>(name: string, make: (...args: Args) => Soon<Content>) {
  return (title: string, ...args: Args): Promise<void> => {
    if (typeof title !== "string" || args.length === 0) {
      throw new TypeError(`${name}: needs a title and then a value, as in ${name}("x", x)`);
    }
    return publish(`${name} ${title}`, title, make(...args));
  };
}

function text(value: unknown): Soon<Content> {
  const kind = typeof value === "object" ? "summary" : "value";
  return once(describe([value]), (text) => ({ kind, text }));
}

/** `rank` is that of one picture. Only several are framed. */
function picture<Options>(draw: (a: np.ArrayLike, options: Options) => ImageData, rank: number) {
  return (a: np.ArrayLike, options: Options) =>
    withCpuCopies<Content>([a], (a) => ({
      kind: "picture",
      image: draw(a, {
        gutter_px: 0,
        frame_px: a instanceof np.Array && a.ndim > rank ? 1 : 0,
        ...options,
      }),
    }));
}

function histogram(width: number) {
  return (a: np.ArrayLike, options: np.PltOptions) =>
    withCpuCopies<Content>([a], (a) => {
      if (a instanceof np.Array) np.eval(a); // Or the heading would call it pending.
      return { kind: "histogram", svg: np.plt(a, { width, height: 180, ...options }) };
    });
}

async function layOut(dot: string): Promise<Content> {
  const graphviz = await (await import("../vendor/viz.js")).instance();
  // weft's graphs run from left to right, and the results are a column.
  const upright = dot.replace("rankdir=LR", "ranksep=0.25");
  return { kind: "graph", svg: graphviz.renderString(upright, { format: "svg" }) };
}

function curves(named: Named, options?: Omit<Curves, "series">): Soon<Content> {
  const entries = entriesOf(named);
  const numbersOf = (a: np.ArrayLike) =>
    np.scope(() => np.array(a, np.float64).ravel().tolist() as number[]);
  return withCpuCopies<Content>(
    entries.map(([, values]) => values),
    (...copies) => ({
      ...options,
      kind: "curves",
      series: entries.map(([name], i) => [name, numbersOf(copies[i] as np.ArrayLike)]),
    }),
  );
}

function download(named: Named): Soon<Content> {
  const entries = entriesOf(named);
  return withCpuCopies<Content>(
    entries.map(([, a]) => a),
    async (...copies) => {
      const arrays = Object.fromEntries(
        entries.map(([key], i) => [key, copies[i] as np.ArrayLike]),
      );
      return { kind: "download", bytes: np.savez(arrays), hash: await np.digest(arrays) };
    },
  );
}

export function makeShow(width: number) {
  return Object.assign(titled("show", text), {
    rgb: titled("show.rgb", picture(np.rgb, 3)),
    chans: titled("show.chans", picture(np.chans, 2)),
    plt: titled("show.plt", histogram(width)),
    graph: titled("show.graph", (a: np.ArrayLike) => layOut(np.to_dot(a))),
    curves: titled("show.curves", curves),
    pad: titled("show.pad", pad),
    download: titled("show.download", download),
  });
}
