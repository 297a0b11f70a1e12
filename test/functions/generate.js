// Short ways to call functions from a script.
import { runScript } from "../support/scripts.js";

/** The rows of `x`, after statements that make it from the lines, which are loaded as `r`. */
export async function dumpOf(statements, schema, lines) {
  const files = { "in.txt": lines.map((line) => `${line}\n`).join("") };
  const { rows } = await runScript(
    `r = LOAD 'in.txt' AS (${schema}); ${statements} DUMP x;`,
    files,
  );
  return rows;
}

export function generate(expressions, schema, lines, definitions = "") {
  return dumpOf(`${definitions} x = FOREACH r GENERATE ${expressions};`, schema, lines);
}

/** The message of the error that `generate` ends in. */
export function failureOf(...request) {
  return generate(...request).then(
    () => "no error",
    (error) => error.message,
  );
}
