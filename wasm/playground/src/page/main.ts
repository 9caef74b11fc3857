// Connects the page's controls.

import { byId } from "./dom.ts";
import { editor } from "./editor.ts";
import { dropDraft, exampleCode, keepDraft, markExample } from "./examples.ts";
import { onFiles } from "./files.ts";
import { run, stop } from "./runner.ts";

let files: File[] = [];

async function runExample(): Promise<void> {
  const { hash } = location;
  const code = await exampleCode().catch((error) => `// The example did not load. ${error}\n`);
  if (hash !== location.hash) return; // Another was chosen meanwhile.
  markExample();
  editor.code = code;
  run(files);
}

function switchTheme(): void {
  const { style } = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  style.colorScheme = (style.colorScheme || preferred) === "dark" ? "light" : "dark";
}

byId("run").addEventListener("click", () => run(files));
byId("stop").addEventListener("click", stop);
byId("device").addEventListener("change", () => run(files));
byId("theme").addEventListener("click", switchTheme);
byId("reset").addEventListener("click", () => {
  dropDraft();
  runExample();
});

addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    run(files);
  } else if (event.key === "Escape" && !byId("help").matches(":popover-open")) {
    stop();
  }
});

editor.onEdit(() => keepDraft(editor.code));

onFiles((opened) => {
  files = opened;
  if (location.hash === "#files") runExample();
  else location.hash = "#files";
});

addEventListener("hashchange", runExample);
runExample();
