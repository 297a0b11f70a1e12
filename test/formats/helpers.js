import { runScript } from "../support/scripts.js";

/** Loads one file with a USING and AS clause, and dumps it. */
export function dumped(clause, contents, options) {
  return runScript(`a = LOAD 'in' ${clause};\nDUMP a;`, { in: contents }, options);
}

/** Each warning as `code xCOUNT at LINE`. */
export function summary({ warnings }) {
  return warnings.map(({ code, count, input }) => `${code} x${count} at ${input?.line}`);
}

/** What a script stored in `out` as JSON, which shows nulls and empty texts apart. */
export function objects({ stored }) {
  return stored("out")
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}
