// A function that reads files gets them as a scalar, from a LOAD of its own. So it finds them on any
// file system and in any thread, and after the STORE that writes them.
import { member, reference, tupleOf } from "../plan/build.js";
import type { Expression, Template } from "../plan/expressions.js";
import type { Group, Load, Scalar } from "../plan/nodes.js";
import * as t from "../plan/types.js";
import type { Name } from "../syntax/tree.js";
import type { Analysis } from "./analysis.js";
import { tryInRuntime } from "./constants.js";
import { variable } from "./node-builder.js";

/** See `CallSite.fromFiles`. */
export function fromFiles(
  path: Template,
  compute: (files: Expression) => Expression,
  name: Name,
  analysis: Analysis,
): Expression {
  const { steps } = analysis;
  const alias = `${name.text.split(".").at(-1)}Files`;
  // As a statement of its own, so that EXPLAIN says nothing of these nodes at the call.
  const origin = { ...analysis.origin, alias, serial: -analysis.origin.serial };
  tryInRuntime(
    "refuseCredentials",
    [path.filter((part) => typeof part === "string").join("")],
    name.span,
  );
  steps.beforeReading(path);
  const schema = [t.field("bytes", t.bytearray)];
  const bytes = variable("bytes", t.bytearray);
  const load: Load = {
    kind: "load",
    origin,
    inputs: [],
    path,
    format: { callee: "wholeFiles", arguments: [] },
    schema,
    columns: [{ variable: bytes, index: 0 }],
    isText: false,
    convertsAll: false,
    folderChanges: steps.folderChanges,
  };
  const files = variable("files", t.bagType(schema), true);
  const group: Group = {
    kind: "group",
    origin,
    inputs: [load],
    keys: [],
    keyValues: [[]],
    bags: [{ variable: files, row: tupleOf([reference(bytes)], ["bytes"]) }],
    ordered: false,
  };
  const row = tupleOf([compute(reference(files))]);
  const relation: Scalar = { kind: "scalar", origin, inputs: [group], row };
  return member({ kind: "scalar", relation, type: row.type }, 0);
}
