import { byId } from "./dom.ts";

/** Calls `open` with the files that are dropped on the page, or chosen with its button. */
export function onFiles(open: (files: File[]) => void): void {
  const chooser = byId<HTMLInputElement>("chooser");
  byId("open").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    if (chooser.files?.length) open([...chooser.files]);
    chooser.value = ""; // So that choosing the same file again is a change.
  });

  // The target covers the page while it shows, so leaving it means leaving the page.
  const target = byId("drop");
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    target.hidden = false;
  });
  target.addEventListener("dragleave", () => {
    target.hidden = true;
  });
  addEventListener("drop", (event) => {
    target.hidden = true;
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    open([...event.dataTransfer.files]);
  });
}
