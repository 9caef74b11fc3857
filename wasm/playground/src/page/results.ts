// The column of results.

import type { Failure, Result } from "../protocol.ts";
import { byId, html } from "./dom.ts";
import { editor } from "./editor.ts";
import { type Source, viewOf } from "./views.ts";

/** The pane's padding and a card's, on both sides. */
const INSET = 62;
const LEAST_WIDTH = 280;

const list = byId("results");
const views: (HTMLElement | undefined)[] = [];

function discard(view: HTMLElement | undefined): void {
  const link = view?.querySelector<HTMLAnchorElement>("a[download]");
  if (link) URL.revokeObjectURL(link.href);
  view?.remove();
}

export const results = {
  get width(): number {
    return Math.max(list.clientWidth - INSET, LEAST_WIDTH);
  },

  clear(): void {
    views.splice(0).forEach(discard);
    list.replaceChildren();
  },

  show(batch: Result[], source: Source): void {
    for (const result of batch) {
      const view = viewOf(result, source);
      list.insertBefore(view, views.slice(result.place).find(Boolean) ?? null);
      discard(views[result.place]);
      views[result.place] = view;
    }
  },

  /** For when nothing listens to the pads any more. */
  freeze(): void {
    for (const pad of list.querySelectorAll<HTMLElement>(".pad")) pad.inert = true;
  },

  showFailure({ name, message, line }: Failure, code: string): void {
    const parts = [html("figcaption", {}, name), html("pre", {}, message)];
    if (line !== undefined) {
      const source = html("code", {}, code.split("\n")[line - 1]?.trim() ?? "");
      const link = html("button", { type: "button" }, html("b", {}, `Line ${line}`), " ", source);
      link.addEventListener("click", () => editor.goTo(line));
      parts.push(link);
    }
    const view = html("figure", { class: "result failure", role: "alert" }, ...parts);
    list.append(view);
    view.scrollIntoView({ block: "nearest" });
  },
};
