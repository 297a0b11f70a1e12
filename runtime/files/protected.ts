import { fail } from "../errors.js";
import type { Locations } from "./locations.js";
import { isWithin, parentOf, serverOf } from "./paths.js";

/**
 * Refuses to remove a root, the home folder, the working folder or a parent of these, or everything
 * in one of them. Such a path is what an empty parameter leaves of `$DIR/` or `$DIR/*`.
 */
export function refuseIfProtected(written: string, locations: Locations): void {
  const folder = written.replace(/(^|\/)\*[*/]*$/, "$1");
  const path = locations.resolve(folder);
  const files = locations.filesAt(path);
  const real = (path: string) => files.realPath?.(path) ?? path;
  const holds = (other?: string) => other !== undefined && isWithin(real(other), real(path));
  // A root is one in the script's terms too, where a mount may stand for it.
  const root = `${serverOf(locations.inFull(folder)) ?? ""}/`;
  const isRoot = path === locations.resolve(root) || parentOf(real(path)) === real(path);
  const what =
    (isRoot && "a root folder") ||
    ([locations.resolve(""), locations.startFolder].some(holds) && "the working folder") ||
    (holds(files.homeFolder?.()) && "the home folder");
  if (what) {
    fail(
      "protected-path",
      `refusing to remove '${written}', because that would clear ${what}`,
      "check that no parameter in the path is empty",
    );
  }
}
