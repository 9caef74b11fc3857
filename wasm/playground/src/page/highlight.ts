import { html } from "./dom.ts";

const KEYWORDS =
  "as async await break case catch class const continue default do else export extends finally " +
  "for from function if import in instanceof let new of return switch throw try typeof using var " +
  "while yield";

/** By the class that each gets. The first to match wins. */
const TOKENS = {
  comment: /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/,
  string: /"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|`(?:\\[\s\S]|[^`\\])*`?/,
  number: /\b(?:\d[\w.]*(?:(?<=e)[-+]\d+)?|true\b|false\b|null\b|undefined\b)/,
  keyword: new RegExp(`(?<![.\\w$])(?:${KEYWORDS.replaceAll(" ", "|")})\\b`),
  global: /(?<![.\w$])(?:np|show|read|files|console)\b/,
  call: /[\w$]+(?=\()/,
  plain: /[\w$]+|[^\w$"'`/]+|\//,
};

const KINDS = Object.keys(TOKENS);
const TOKEN = new RegExp(
  Object.values(TOKENS)
    .map(({ source }) => `(${source})`)
    .join("|"),
  "g",
);

/** An element for each line of JavaScript. */
export function highlight(code: string): HTMLElement[] {
  const lines = [html("div")];
  for (const [token, ...groups] of code.matchAll(TOKEN)) {
    const kind = KINDS[groups.indexOf(token)] as string;
    token.split("\n").forEach((part, i) => {
      if (i > 0) lines.push(html("div"));
      lines.at(-1)?.append(kind === "plain" ? part : html("span", { class: kind }, part));
    });
  }
  return lines;
}
