// What each kind of result looks like.

import type { Content, Drawing, Result } from "../protocol.ts";
import { drawCurves } from "./curves.ts";
import { html } from "./dom.ts";
import { makePad } from "./pad.ts";

/** What a view needs of the run that it belongs to. */
export interface Source {
  width: number;
  send(drawing: Drawing): void;
}

/** Up to this size, a picture's elements are shown as squares, and not blended. */
const COARSE_PIXELS = 160;

function canvasOf(image: ImageData): HTMLCanvasElement {
  const { width, height } = image;
  const canvas = html("canvas", { width, height });
  canvas.classList.toggle("coarse", Math.min(width, height) < COARSE_PIXELS);
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

/** Takes the markup of weft and Graphviz, which both escape their text. */
function drawingOf(markup: string): Element {
  return new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;
}

/** The drawing shrinks its heading to fit on one line, and a paragraph can wrap. */
function histogramOf(markup: string): Element[] {
  const drawing = drawingOf(markup);
  const heading = drawing.lastElementChild;
  heading?.remove();
  return [html("pre", {}, heading?.textContent ?? ""), drawing];
}

function downloadOf(name: string, bytes: Uint8Array<ArrayBuffer>, hash: string): Element[] {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  const size = `${bytes.length.toLocaleString("en")} bytes`;
  return [
    html(
      "a",
      { class: "button primary", href, download: name, "aria-label": `Download ${name}` },
      "Download",
    ),
    html("p", {}, `${size}, SHA-256 `, html("code", {}, hash)),
  ];
}

function bodyOf(title: string, content: Content, { width, send }: Source): Element[] {
  const described = (...parts: Element[]) => [
    html("div", { role: "img", "aria-label": `${content.kind}: ${title}` }, ...parts),
  ];
  switch (content.kind) {
    case "picture":
      return described(canvasOf(content.image));
    case "histogram":
      return described(...histogramOf(content.svg));
    case "graph":
      return described(drawingOf(content.svg));
    case "curves":
      return described(...drawCurves(content, width));
    case "pad":
      return makePad(content.size, (ink) => send({ pad: content.pad, ink }));
    case "download":
      return downloadOf(title, content.bytes, content.hash);
    default:
      return [html("pre", {}, content.text)];
  }
}

export function viewOf({ title, content }: Result, source: Source): HTMLElement {
  const caption = title === "" ? [] : [html("figcaption", {}, title)];
  const attributes = { class: `result ${content.kind}` };
  return html("figure", attributes, ...caption, ...bodyOf(title, content, source));
}
