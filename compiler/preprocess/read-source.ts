import { messageOf, systemCode } from "../../runtime/errors.js";
import { reject } from "../diagnostics/diagnostic.js";
import type { SourceFile, Span } from "../diagnostics/span.js";
import { checkLimit } from "../limits.js";
import { MARK } from "./parameters.js";

const fs = process.getBuiltinModule("node:fs");
const paths = process.getBuiltinModule("node:path");

export function sourceFile(path: string, text: string, span: Span | null = null): SourceFile {
  checkLimit("characters", text.length, span);
  if (text.includes(MARK)) reject("not-text", span, path);
  return { path, text: text.replace(/^\ufeff/, "") };
}

/** Looks in the working folder and the given ones, as Pig does, and then beside the file that asks. */
export function findSource(
  path: string,
  span: Span | null,
  cwd = "",
  folders: readonly string[] = [],
): string {
  const others = paths.isAbsolute(path) ? [] : [...folders, paths.dirname(span?.file.path ?? "")];
  const places = [path, ...others.map((folder) => paths.join(folder, path))];
  return places.find((place) => fs.existsSync(paths.resolve(cwd, place))) ?? path;
}

/** Reads a script, a file of macros or a file of parameters. The span is of what asked for it. */
export function readSource(path: string, location: string, span: Span | null): SourceFile {
  let text;
  try {
    // A character takes at most three bytes.
    checkLimit("characters", fs.statSync(location).size / 3, span);
    text = fs.readFileSync(location, "utf8");
  } catch (error) {
    const code = systemCode(error);
    if (!code) throw error;
    const reason = { ENOENT: "there is no such file", EISDIR: "it is a folder" }[code];
    const near = fs.existsSync(`${location}.pig`) ? `${path}.pig` : undefined;
    reject("unreadable-file", span, path, reason ?? messageOf(error), near);
  }
  return sourceFile(path, text, span);
}
