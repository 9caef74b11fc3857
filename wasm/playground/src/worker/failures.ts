import type { Failure } from "../protocol.ts";
import { report, settle } from "./outbox.ts";

function failureOf({ error, filename, lineno }: ErrorEvent, script: string): Failure {
  // The stack leads from inside weft back to the caller. A syntax error has only a position.
  const [, caller = ""] = String(error?.stack).split(`${script}:`);
  const line = Number.parseInt(caller, 10) || (filename === script ? lineno : undefined);
  if (error instanceof Error) return { name: error.name, message: error.message, line };
  return { name: "Uncaught", message: String(error), line };
}

/** Tells the page, and not the console, of whatever is thrown and not caught. */
export function catchFailures(script: string): void {
  Object.assign(Error, { stackTraceLimit: 100 });
  addEventListener("error", async (event) => {
    event.preventDefault();
    const failure = failureOf(event, script);
    await settle();
    report({ type: "failed", failure });
  });
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    reportError(event.reason);
  });
}
