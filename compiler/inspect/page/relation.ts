// The card of one statement: its schema, its rows, and what the optimizer did to it.
import { schemaOf } from "../../analyze/analysis.js";
import type { Entry } from "../../analyze/outline.js";
import { describeType } from "../../plan/types.js";
import { isWriting, titleOf } from "../probes.js";
import type { Finding } from "../survey.js";
import { classOf, type Html, markup } from "./html.js";

export function rowCount(finding: Finding | undefined): string | undefined {
  if (!finding || "error" in finding) return undefined;
  return `${finding.count.toLocaleString("en-US")} ${finding.count === 1 ? "row" : "rows"}`;
}

function table(entry: Entry, finding: Finding | undefined): Html {
  const heads = schemaOf(entry)?.map(
    ({ name, type }, i) => markup`<th>${name ?? `$${i}`}<small>${describeType(type)}</small></th>`,
  );
  const cell = (field: string | null) =>
    field === null ? markup`<td class="null">null</td>` : markup`<td>${field}</td>`;
  const rows = finding && "rows" in finding ? finding.rows : [];
  return markup`<div class="rows"><table><thead><tr>${heads ?? markup`<th><small>no schema</small></th>`}</tr></thead>
<tbody>${rows.map((row) => markup`<tr>${row.map(cell)}</tr>`)}</tbody></table></div>`;
}

export function relationCard(
  entry: Entry,
  notes: Iterable<string>,
  finding: Finding | undefined,
): Html {
  const { serial, file, line } = entry.origin;
  return markup`<article class="${classOf(serial)}" tabindex="0">
<h3>${titleOf(entry)}<small>${file}:${line}</small><b>${rowCount(finding)}</b></h3>
${Array.from(notes, (note) => markup`<p class="remark">${note}</p>`)}
${finding && "error" in finding && markup`<p class="failure">No rows: ${finding.error.message}</p>`}
${!isWriting(entry) && table(entry, finding)}
</article>\n`;
}
