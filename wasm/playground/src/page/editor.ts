// A transparent textarea over a coloured copy of its text. Selection, undo and screen readers work
// as in any textarea, and Tab leaves it.

import { byId } from "./dom.ts";
import { highlight } from "./highlight.ts";

const input = byId<HTMLTextAreaElement>("code");
const copy = byId("highlighted");

function paint(): void {
  copy.replaceChildren(...highlight(input.value));
}

function keepIndent(event: KeyboardEvent): void {
  if (event.key !== "Enter" || event.ctrlKey || event.metaKey || event.isComposing) return;
  const before = input.value.slice(0, input.selectionStart);
  const line = before.slice(before.lastIndexOf("\n") + 1);
  const indent = " ".repeat(line.search(/[^ ]|$/) + (/[[({]$/.test(line) ? 2 : 0));
  // Deprecated, but nothing else edits a textarea and keeps its undo history.
  if (document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault();
}

input.addEventListener("input", paint);
input.addEventListener("keydown", keepIndent);

export const editor = {
  get code(): string {
    return input.value;
  },

  set code(code: string) {
    input.value = code;
    paint();
    byId("editor").scrollTo(0, 0);
  },

  onEdit(listener: () => void): void {
    input.addEventListener("input", listener);
  },

  /** Marks that line, and no other, until the next edit. */
  markError(line: number | undefined): void {
    [...copy.children].forEach((row, i) => {
      row.classList.toggle("wrong", i + 1 === line);
    });
  },

  goTo(line: number): void {
    const end = input.value.split("\n", line).join("\n").length;
    input.setSelectionRange(end, end);
    input.focus({ preventScroll: true });
    copy.children[line - 1]?.scrollIntoView({ block: "center" });
  },
};
