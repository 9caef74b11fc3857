// The examples, which index.html lists as links, and what the visitor has made of each.

import { byId } from "./dom.ts";

const menu = byId("examples");
const links = [...menu.querySelectorAll("a")];

/** Keeps edits across a reload, where the browser allows storage. */
const drafts: Record<string, string | undefined> = (() => {
  try {
    return sessionStorage;
  } catch {
    return {};
  }
})();

/** The link that the address names, or else the first. */
function current(): HTMLAnchorElement {
  return (links.find((link) => link.hash === location.hash) ?? links[0]) as HTMLAnchorElement;
}

export function markExample(): void {
  const chosen = current();
  for (const link of links) link.ariaCurrent = link === chosen ? "page" : null;
  // Not scrollIntoView, which also moves the place where Tab starts.
  menu.scrollLeft = chosen.offsetLeft - (menu.clientWidth - chosen.clientWidth) / 2;
}

export async function exampleCode(): Promise<string> {
  const chosen = current();
  const draft = drafts[chosen.hash];
  if (draft !== undefined) return draft;
  const response = await fetch(`examples/${chosen.hash.slice(1)}.js`);
  if (!response.ok) throw new Error(`${response.url}: HTTP ${response.status}`);
  return response.text();
}

export function keepDraft(code: string): void {
  drafts[current().hash] = code;
}

export function dropDraft(): void {
  delete drafts[current().hash];
}
