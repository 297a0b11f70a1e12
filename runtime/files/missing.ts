import { fail } from "../errors.js";
import { mountHint } from "./drivers.js";
import type { Locations } from "./locations.js";
import { isGlob } from "./paths.js";

/** The edits that turn one name into another. A library for it would be 3% of a small bundle. */
function distance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + (a[i] === b[j] ? 0 : 1)));
    }
    row = next;
  }
  return row[b.length];
}

/** The path with each missing name replaced by a near one, if that leads to something. */
async function nearestPath(path: string, locations: Locations): Promise<string | undefined> {
  if (await locations.stat(path)) return path;
  const [, above, name] = /^(.*\/)?([^/]+)\/*$/s.exec(path) ?? [];
  const folder = name && (above ? await nearestPath(above, locations) : "./");
  const parent = folder && (await locations.stat(folder));
  if (!parent || parent.kind !== "folder") return undefined;
  const wanted = name.trim().toLowerCase();
  let [best, fewestEdits] = ["", 1 + Math.min(4, Math.floor(wanted.length / 3))];
  for (const child of await locations.filesAt(parent.path).list(parent.path)) {
    const edits = distance(wanted, child.name.toLowerCase());
    if (edits < fewestEdits) [best, fewestEdits] = [child.name, edits];
  }
  return best ? (above ? folder.replace(/\/?$/, "/") : "") + best : undefined;
}

export async function failAsMissing(path: string, locations: Locations): Promise<never> {
  const resolved = locations.resolve(path);
  const nearest = isGlob(path) ? undefined : await nearestPath(path, locations).catch(() => "");
  const top = /^\/[^/]+(?=\/)/.exec(path)?.[0];
  // A path from a cluster seldom has even its first folder here.
  const elsewhere = top && !(await locations.stat(top)) ? mountHint(top) : undefined;
  const place = resolved === path ? elsewhere : `it was looked for at ${resolved}`;
  return fail(
    "missing-input",
    isGlob(path) ? `no file matches '${path}'` : `'${path}' doesn't exist`,
    nearest ? `did you mean '${nearest}'?` : place,
  );
}
