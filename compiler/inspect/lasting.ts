import type { Step } from "../plan/nodes.js";
import { textOf } from "../preprocess/parameters.js";

/** What brings back, in a later module, the effect of a SET or a `cd`. Of other steps, nothing. */
export function lastingPartOf(step: Step): Step[] {
  if (step.kind !== "command") return [];
  if (step.callee === "set") return [step];
  const [words] = step.arguments;
  if (step.callee !== "fileCommand" || !("list" in words)) return [];
  const [name, path] = [textOf(words.list[0]), words.list.at(1)];
  if (name?.toLowerCase() !== "cd") return [];
  // Unlike `cd`, this doesn't mind if a folder that was only passed through has gone since.
  return [path ? { ...step, callee: "enterFolder", arguments: [path] } : step];
}
