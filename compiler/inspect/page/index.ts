// One self-contained page: the script, its module, its plan and its relations.
import type { Entry } from "../../analyze/outline.js";
import { withoutCredentials } from "../../diagnostics/credentials.js";
import { emitModule, type Program } from "../../emit/module.js";
import { originsByLine, sourceTextOf } from "../../emit/source-map.js";
import { optimize } from "../../optimize/index.js";
import type { Origin } from "../../plan/nodes.js";
import { examine } from "../explain.js";
import { entriesBehind, isProbing } from "../probes.js";
import type { Finding } from "../survey.js";
import { SCRIPT, STYLE } from "./assets.js";
import { graph } from "./graph.js";
import { type Content, Html, markup } from "./html.js";
import { listing, PIG, TYPESCRIPT } from "./listing.js";
import { relationCard, rowCount } from "./relation.js";

const paths = process.getBuiltinModule("node:path");

/** The script and the files that it brings in. Of a statement's origins, the first says where it starts. */
function scriptListings(program: Program, origins: readonly Origin[]): Content {
  const files = new Map<string, number[][]>([[program.name, []]]);
  for (const { file, line, text, serial } of new Map(
    origins.toReversed().map((origin) => [origin.serial, origin]),
  ).values()) {
    const lines = files.get(file) ?? [];
    files.set(file, lines);
    for (const i of text.split(/\r\n?|\n/).keys()) (lines[line - 1 + i] ??= []).push(serial);
  }
  return Array.from(files, ([file, lines]) => [
    file !== program.name && markup`<h3>${file}</h3>`,
    listing(
      sourceTextOf(file, program).replace(/.+/g, withoutCredentials),
      PIG,
      (i) => lines[i] ?? [],
    ),
  ]);
}

function notesOf({ steps }: Program, outline: readonly Entry[]): (entry: Entry) => Set<string> {
  const batches = steps.flatMap((step) =>
    step.kind === "batch" && !isProbing(step) ? [step.outputs] : [],
  );
  const notes = batches.map((outputs) => examine(outputs, outline).notes);
  const needed = new Set(entriesBehind(batches.flat(), outline));
  return (entry) =>
    new Set(
      needed.has(entry)
        ? notes.flatMap((some) => [...(some.get(entry.origin.serial) ?? [])])
        : ["no STORE or DUMP needs it"],
    );
}

const section = (id: string, title: string, content: Content) =>
  markup`<section id="${id}"><h2>${title}</h2><div class="pane">${content}</div></section>\n`;

/** The program must not have been optimized. Without findings, the page has no rows. */
export async function inspectionPage(
  program: Program,
  outline: readonly Entry[],
  findings?: ReadonlyMap<Entry, Finding>,
): Promise<string> {
  const steps = program.steps.map((step) =>
    step.kind === "batch" ? { ...step, outputs: optimize(step.outputs) } : step,
  );
  const { code: raw, quotes } = emitModule({ ...program, steps }, {});
  const { formatted } = await import("../../emit/format.js");
  const code = await formatted(raw, paths.join(program.folder, `${program.name}.ts`));
  const origins = originsByLine(code, quotes);
  const notes = notesOf(program, outline);
  const captionOf = (entry: Entry) => rowCount(findings?.get(entry)) ?? `line ${entry.origin.line}`;
  const sections = [
    section(
      "script",
      "Pig Latin",
      scriptListings(program, [...outline.map(({ origin }) => origin), ...quotes]),
    ),
    section(
      "module",
      "TypeScript",
      listing(code, TYPESCRIPT, (i) => (origins[i] ? [origins[i].serial] : [])),
    ),
    section("plan", "Plan", await graph(outline, captionOf)),
    section(
      "relations",
      "Relations",
      outline.map((entry) => relationCard(entry, notes(entry), findings?.get(entry))),
    ),
  ];
  const hash = process
    .getBuiltinModule("node:crypto")
    .createHash("sha256")
    .update(SCRIPT)
    .digest("base64");
  const about = findings
    ? "Rows are from the files as they were: no STORE, sh or file command was run."
    : "Add --run for row counts and sample rows.";
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="pigc">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${program.name} · pigc</title>
<style>${new Html(STYLE)}</style>
<header><h1><span>pigc</span> ${program.name}</h1><p>Point at a statement to follow it through all four panes. ${about}</p></header>
${sections}<script>${new Html(SCRIPT)}</script>
</html>
`.markup;
}
