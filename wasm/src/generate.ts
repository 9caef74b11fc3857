/// <reference types="node" />

// Run by the build, and not a part of the package. Writes generated/: a typed export for each
// function of the registry, and the methods. Its argument is the file of the C++ comments.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { NDArray } from "./ndarray.ts";
import { type Description, describe, functionNames, Kind, type Parameter } from "./registry.ts";

interface Comments {
  comment: string;
  keywords: Record<string, string>;
}

type Described = Description & { name: string; comments: Comments | undefined };

const COMMENTS: Record<string, Comments> = JSON.parse(readFileSync(process.argv[2] ?? 0, "utf8"));

const BY_HAND = new Set(["array"]);
const RESERVED = new Set(["var", "default", "delete", "function"]);

const PARAMETER_TYPES: [number, string][] = [
  [Kind.array, "ArrayLike"],
  [Kind.arrays, "readonly ArrayLike[]"],
  [Kind.bool, "boolean"],
  [Kind.integer, "Int"],
  [Kind.float, "number"],
  [Kind.integers, "readonly Int[]"],
  [Kind.string, "string"],
  [Kind.dtype, "DType"],
  [Kind.list, "readonly unknown[]"],
  [Kind.callback, "((x: NDArray, axis: number) => ArrayLike)"],
  [Kind.none, "null"],
];

const RESULT_TYPES: [number, string][] = [
  [Kind.array, "NDArray"],
  [Kind.arrays, "NDArray[]"],
  [Kind.bool, "boolean"],
  [Kind.integer | Kind.float, "number"],
  [Kind.integers, "number[]"],
  [Kind.string, "string"],
  [Kind.dtype, "DType"],
  [Kind.list, "unknown[]"],
  [Kind.none, "void"],
];

/** Where the registry's kinds say too little, by the name of the parameter or of the member. */
const EXACT_TYPES: Record<string, string> = {
  arrays_and_dtypes: "readonly (ArrayLike | DType)[]",
  funclist: "readonly (number | ((x: NDArray) => ArrayLike))[]",
  edges: "NDArray[]",
  function: "(...indices: NDArray[]) => ArrayLike",
  strings: "readonly string[]",
};

/** The functions whose result is a struct of numbers. */
const GIVES_NUMBERS = new Set(["finfo"]);

const identifier = (name: string) => (RESERVED.has(name) ? `${name}_` : name);

function union(types: [number, string][], kinds: number): string {
  return types.flatMap(([kind, type]) => (kinds & kind ? [type] : [])).join(" | ");
}

function typeOf({ name, kinds }: Parameter): string {
  return EXACT_TYPES[name] ?? union(PARAMETER_TYPES, kinds);
}

function resultOf({ name: owner, result, resultNames }: Described): string {
  if (resultNames.length === 0) return union(RESULT_TYPES, result);
  const usual = GIVES_NUMBERS.has(owner) ? "number" : "NDArray";
  const types = resultNames.map((name) => EXACT_TYPES[name] ?? usual);
  const members = resultNames.map((name, i) => `${name}: ${types[i]}`);
  return `{ ${members.join("; ")} } & Iterable<${[...new Set(types)].join(" | ")}>`;
}

/** What an editor shows on hovering. */
function docComment(text: string | undefined): string {
  return text ? `/** ${text.replaceAll("*/", "*\\/").replaceAll("\n", "\n * ")} */ ` : "";
}

/** An overload for each number of positional arguments, with the other parameters as options. */
function overloads(name: string, description: Described, skipped: number): string {
  const { comment = "", keywords = {} } = description.comments ?? {};
  const parameters = description.parameters.slice(skipped);
  const positional = parameters.filter((parameter) => !parameter.keywordOnly);
  const defaults = parameters.map(({ name, required, fallback }) =>
    required ? name : `${name} = ${JSON.stringify(fallback ?? null)}`,
  );
  const lines: (string | undefined)[] = [];
  for (let count = positional.length; count >= 0; count--) {
    const leading = parameters.slice(0, count);
    const rest = parameters.slice(count);
    const needsOptions = count < positional.length;
    const list = leading.map(
      (one) => `${identifier(one.name)}${one.required || needsOptions ? "" : "?"}: ${typeOf(one)}`,
    );
    const fields = rest.map(
      (one) =>
        `${docComment(keywords[one.name])}${one.name}${one.required ? "" : "?"}: ${typeOf(one)}`,
    );
    if (rest.length > 0)
      list.push(`options${needsOptions ? "" : "?"}: {\n${fields.join(";\n")}\n}`);
    lines.push(docComment(`${comment}\n\n\`(${defaults.join(", ")})\``.trim()));
    lines.push(`  ${name}(${list.join(", ")}): ${resultOf(description)};`);
  }
  // TypeScript infers from the last overload alone, as for `grad(sin)`, and editors show the first.
  if (skipped === 0 && positional.length > 0) lines.push(lines[1]);
  return lines.join("\n");
}

/** The functions whose names start with `prefix`, by the rest of their names. */
function group(prefix: string): [string, Described][] {
  return functionNames()
    .filter((name) => name.slice(0, name.lastIndexOf(".") + 1) === prefix && !BY_HAND.has(name))
    .map((name) => [
      name.slice(prefix.length),
      { ...describe(name), name, comments: COMMENTS[name] },
    ]);
}

function exportsOf(prefix: string): string[] {
  return group(prefix).map(
    ([name, description]) =>
      `const ${identifier(name)}: {\n${overloads("", description, 0)}\n} = bind("${prefix}${name}");
export { ${identifier(name)} as ${name} };`,
  );
}

function declareMethods(file: string, owner: string, methods: [string, Described][]): string {
  const members = methods.map(([name, description]) => overloads(name, description, 1));
  return `declare module "../${file}" {\ninterface ${owner} {\n${members.join("\n")}\n}\n}`;
}

function methods(): string[] {
  const ofArrays = group("").filter(
    ([name, { parameters }]) => parameters[0]?.kinds === Kind.array && !(name in NDArray.prototype),
  );
  const ofGenerators = group("Generator.");
  const arrayTable = ofArrays.map(([name]) => `${name}: ${identifier(name)}`);
  const generatorTable = ofGenerators.map(([name]) => `${name}: bind<never>("Generator.${name}")`);
  return [
    'import { Generator } from "../generator.ts";',
    declareMethods("ndarray.js", "NDArray", ofArrays),
    `addMethods(NDArray, { ${arrayTable.join(", ")} });`,
    declareMethods("generator.js", "Generator", ofGenerators),
    `addMethods(Generator, { ${generatorTable.join(", ")} }, (self) => self.handle);`,
  ];
}

const HEADER = `// Generated from the registry.
import type { DType } from "../dtypes.ts";
import { type ArrayLike, type Int, NDArray } from "../ndarray.ts";
import { addMethods, bind } from "../registry.ts";`;

const folder = new URL("generated/", import.meta.url);
mkdirSync(folder, { recursive: true });
for (const [file, parts] of Object.entries({
  numpy: [...exportsOf(""), ...methods()],
  fft: exportsOf("fft."),
  linalg: exportsOf("linalg."),
  nn: exportsOf("nn."),
  special: exportsOf("special."),
})) {
  writeFileSync(new URL(`${file}.ts`, folder), `${[HEADER, ...parts].join("\n\n")}\n`);
}
