import * as np from "../vendor/weft/index.js";
import { all, once, type Soon } from "./soon.ts";

const MAX_DEPTH = 4;
const MAX_ITEMS = 100;
const MAX_CHARACTERS = 10_000;
const LINE_WIDTH = 72;

function bracket(open: string, close: string, items: Soon<string>[], count: number): Soon<string> {
  if (count > items.length) items.push(`… ${count - items.length} more`);
  return once(all(items), (texts) => {
    const line = texts.join(", ");
    if (line.length <= LINE_WIDTH || texts.every((text) => text.length < 24)) {
      return open + line + close;
    }
    return `${open}\n  ${texts.join(",\n").replaceAll("\n", "\n  ")}\n${close}`;
  });
}

function textOf(value: unknown, depth: number): Soon<string> {
  if (value instanceof np.Array) {
    if (value.disposed) return "Array (disposed)";
    return value.device === "CPU" ? np.summary(value) : np.summary_async(value);
  }
  if (typeof value === "string") return depth === 0 ? value : JSON.stringify(value);
  if (typeof value === "function") return `[function ${value.name}]`;
  if (typeof value !== "object" || value === null) return String(value);
  if (value instanceof Error || value instanceof Date || value instanceof RegExp) return `${value}`;
  if (depth === MAX_DEPTH) return "…";

  if (
    Symbol.iterator in value &&
    !(value instanceof Map) &&
    ("length" in value || "size" in value)
  ) {
    const items = Array.from(value as Iterable<unknown>);
    const texts = items.slice(0, MAX_ITEMS).map((item) => textOf(item, depth + 1));
    return bracket("[", "]", texts, items.length);
  }
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  const texts = entries
    .slice(0, MAX_ITEMS)
    .map(([key, item]) => once(textOf(item, depth + 1), (text) => `${String(key)}: ${text}`));
  return bracket("{", "}", texts, entries.length);
}

/** The values as a console prints them, with each array as its summary. */
export function describe(values: unknown[]): Soon<string> {
  return once(all(values.map((value) => textOf(value, 0))), (texts) => {
    const text = texts.join(" ");
    return text.length > MAX_CHARACTERS ? `${text.slice(0, MAX_CHARACTERS)}…` : text;
  });
}
