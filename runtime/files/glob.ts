// Hadoop's globs: `*`, `?`, `[a-c]`, `[^a]` or `[!a]`, `{a,b/c}`, and `\` before a plain character.
import { fail } from "../errors.js";
import { byName, type FileEntry, isHidden } from "./file-system.js";
import type { Locations } from "./locations.js";
import { failAsMissing } from "./missing.js";
import { isGlob } from "./paths.js";
import { STAGING_PREFIX } from "./staging.js";

const MOST_ALTERNATIVES = 100_000;

export interface Match {
  /** The path in the script's terms: relative if the pattern was, and before mounts. */
  readonly written: string;
  readonly entry: FileEntry;
}

/** Splits at the commas outside braces, as far as a brace that wasn't opened. */
function untilClosed(text: string): [parts: string[], rest?: string] {
  const parts = [""];
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/\\?./gs)) {
    depth += token === "{" ? 1 : token === "}" ? -1 : 0;
    if (depth < 0) return [parts, text.slice(index + 1)];
    if (token === "," && depth === 0) parts.push("");
    else parts[parts.length - 1] += token;
  }
  return [parts];
}

export function splitList(location: string): string[] {
  const [parts, rest] = untilClosed(location);
  return rest === undefined ? parts : [location];
}

export function expandBraces(pattern: string): string[] {
  const [opening] = /^(?:\\.|[^\\{])*\{/s.exec(pattern) ?? [""];
  const [choices, rest] = untilClosed(pattern.slice(opening.length));
  if (!opening || rest === undefined) return [pattern];
  const [middles, ends] = [choices.flatMap(expandBraces), expandBraces(rest)];
  if (middles.length * ends.length > MOST_ALTERNATIVES) {
    fail("bad-glob", `the braces in a path give more than ${MOST_ALTERNATIVES} alternatives`);
  }
  return middles.flatMap((middle) => ends.map((end) => opening.slice(0, -1) + middle + end));
}

/** One step of a path: its plain start, and a test of whole names if there is more to it. */
function parseStep(step: string): { prefix: string; test?: RegExp } {
  const unescaped = (text: string) => text.replace(/\\(.)/gs, "$1");
  // Plain text is at the even places, and wildcards at the odd ones.
  const pieces = step.split(/(?<!\\)(\*+|\?|\[[^\]]+\])/);
  const prefix = unescaped(pieces[0]);
  if (pieces.length === 1) return { prefix };
  const sources = pieces.map((piece, i) => {
    if (i % 2 === 0) return RegExp.escape(unescaped(piece));
    return piece[0] === "[" ? piece.replace(/^\[!/, "[^") : piece === "?" ? "." : ".*";
  });
  try {
    return { prefix, test: new RegExp(`^${sources.join("")}$`, "s") };
  } catch {
    return fail("bad-glob", `${step} has a range of characters that runs backwards`);
  }
}

async function walk(folder: string, steps: string[], locations: Locations): Promise<Match[]> {
  const [step, ...rest] = steps;
  const { prefix, test } = parseStep(step);
  if (!test) {
    const written = folder + prefix;
    if (rest.length > 0) return walk(`${written}/`, rest, locations);
    const entry = await locations.stat(written);
    return entry ? [{ written, entry }] : [];
  }
  const parent = await locations.stat(folder);
  if (parent?.kind !== "folder") return [];
  const children = await locations.filesAt(parent.path).list(parent.path, prefix);
  const matches: Match[][] = [];
  for (const entry of children.sort(byName)) {
    if (!test.test(entry.name) || entry.name.startsWith(STAGING_PREFIX)) continue;
    const written = folder + entry.name;
    if (rest.length === 0) matches.push([{ written, entry }]);
    else if (entry.kind === "folder") matches.push(await walk(`${written}/`, rest, locations));
  }
  return matches.flat();
}

/** What a path or glob stands for. A glob that matches nothing may be a file's own name. */
export async function findMatches(pattern: string, locations: Locations): Promise<Match[]> {
  const matches = new Map<string, Match>();
  for (const alternative of isGlob(pattern) ? expandBraces(pattern).sort() : []) {
    const steps = alternative.replace(/(?<=[^/])\/+$/, "").split("/");
    for (const match of await walk("", steps, locations)) matches.set(match.entry.path, match);
  }
  if (matches.size > 0) return [...matches.values()];
  const entry = await locations.stat(pattern);
  return entry ? [{ written: pattern, entry }] : [];
}

/** The steps of `path` below `folder`, where either may be a glob. Null if it isn't within it. */
export function stepsBelow(path: string, folder: string): string[] | null {
  const [steps, start] = [path.split("/"), folder.split("/")];
  const matches = (glob: string, name: string) => parseStep(glob).test?.test(name) ?? false;
  const isWithin = start.every(
    (step, i) =>
      i < steps.length && (step === steps[i] || matches(steps[i], step) || matches(step, steps[i])),
  );
  return isWithin ? steps.slice(start.length) : null;
}

/** The files and folders that a LOAD's comma list of paths and globs names. */
export async function findRoots(location: string, locations: Locations): Promise<FileEntry[]> {
  const roots = [];
  for (const path of splitList(location)) {
    const entries = (await findMatches(path, locations)).map(({ entry }) => entry);
    const visible = isGlob(path) ? entries.filter((entry) => !isHidden(entry)) : entries;
    // An empty path would be the whole working folder.
    if (visible.length === 0 || path === "") {
      const whole = location.includes(",") && (await locations.stat(location));
      return whole ? [whole] : failAsMissing(path, locations);
    }
    roots.push(visible);
  }
  return roots.flat();
}
