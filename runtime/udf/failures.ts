// What is said when a user's code throws: what was called, with what, and where it threw.
import type { SourceMapPayload } from "node:module";
import { PigError } from "../errors.js";

/** A function as the script names it, and the file that it comes from. */
export interface Named {
  readonly name: string;
  readonly file: string;
}

function shown(value: unknown): string {
  const limits = { depth: 2, maxArrayLength: 5, maxStringLength: 200, breakLength: Infinity };
  return process.getBuiltinModule("node:util").inspect(value, { ...limits, compact: true });
}

/** Code that `pigc run` imports from memory carries its own source map. */
function originalPlace(dataUrl: string, line: number, column: number): string | undefined {
  const decoded = (text: string) =>
    Buffer.from(text.slice(text.lastIndexOf(",") + 1), "base64").toString();
  const code = decoded(dataUrl);
  if (!code.includes("\n//# sourceMappingURL=data:")) return undefined;
  const { SourceMap } = process.getBuiltinModule("node:module");
  const map = new SourceMap(JSON.parse(decoded(code)) as SourceMapPayload);
  const entry = map.findEntry(line - 1, column - 1);
  return "originalSource" in entry
    ? `${entry.originalSource}:${entry.originalLine + 1}`
    : undefined;
}

/** The innermost line of the stack that is neither Node's nor a package's. */
function placeOfThrow({ stack = "" }: Error): string | undefined {
  const frames = stack.matchAll(/^ +at (?:async )?(?:[^(\n]* \()?(.+):(\d+):(\d+)\)?$/gm);
  for (const [, file, line, column] of frames) {
    const place = file.startsWith("data:")
      ? originalPlace(file, Number(line), Number(column))
      : `${file.replace(/^file:\/\//, "")}:${line}`;
    if (place && !/^node:|node_modules[/\\]|<anonymous>/.test(place)) return place;
  }
  return undefined;
}

export function failedCall(
  call: string,
  place: string,
  reason: string,
  hint?: string,
  cause?: unknown,
): PigError {
  const message = `${call} failed at ${place}: ${reason}`;
  return new PigError({ code: "function-failed", message, hint }, { cause });
}

export function userFailure(
  error: unknown,
  { name, file }: Named,
  args: readonly unknown[],
): PigError {
  const call = `${name}(${args.map(shown).join(", ")})`;
  if (error instanceof PigError) return failedCall(call, file, error.message, error.hint, error);
  if (!(error instanceof Error)) return failedCall(call, file, shown(error), undefined, error);
  const thrown = placeOfThrow(error) ?? file;
  const place = thrown.includes(file) ? thrown : `${thrown} (from ${file})`;
  return failedCall(call, place, String(error), undefined, error);
}
