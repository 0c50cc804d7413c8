// Prints the type of each diagram file, or fails as Mermaid's parser does.
import { readFileSync } from "node:fs";
import { JSDOM } from "jsdom";

globalThis.window = new JSDOM("").window;
globalThis.document = window.document;
const { default: mermaid } = await import("mermaid");
for (const file of process.argv.slice(2)) {
  console.log((await mermaid.parse(readFileSync(file, "utf8"))).diagramType);
}
