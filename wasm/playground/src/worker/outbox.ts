// Sends results to the page, but never so many that it could not answer its Stop button.

import type { Content, Report, Result } from "../protocol.ts";
import { once, type Soon } from "./soon.ts";

const MAX_RESULTS = 500;
const FRAME_MS = 16;
const TOO_MANY: Content = { kind: "warning", text: `Only ${MAX_RESULTS} results are shown.` };

const places = new Map<string | symbol, number>();
const unsent = new Map<number, Result>();
const unfinished = new Set<Promise<void>>();
let sentAt = 0;
let frame: Promise<void> | undefined;

export function report(message: Report): void {
  postMessage(message);
}

function flush(): void {
  if (unsent.size === 0) return;
  report({ type: "results", results: [...unsent.values()] });
  unsent.clear();
  sentAt = performance.now();
}

/** A new result goes at once, and a change to one with the next frame. */
function send(result: Result, isNew: boolean): Promise<void> {
  unsent.set(result.place, result);
  const wait = sentAt + FRAME_MS - performance.now();
  if (isNew || wait <= 0) flush();
  frame ??= new Promise((resolve) => setTimeout(resolve, wait)).then(() => {
    frame = undefined;
    flush();
  });
  return frame;
}

/** Shows `content`, in place of an earlier result of that key. Resolves once it is sent. */
export function publish(key: string | symbol, title: string, content: Soon<Content>) {
  const isNew = !places.has(key);
  const place = places.get(key) ?? places.size;
  if (place >= MAX_RESULTS) return send({ place, title: "", content: TOO_MANY }, false);
  places.set(key, place);

  const sent = Promise.resolve(once(content, (content) => send({ place, title, content }, isNew)));
  if (!(content instanceof Promise)) return sent;
  unfinished.add(sent);
  return sent.finally(() => unfinished.delete(sent));
}

/** Waits for the results that nobody awaited, and sends all that is left. */
export async function settle(): Promise<void> {
  await Promise.allSettled(unfinished);
  flush();
}
