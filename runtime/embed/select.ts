// Cuts a script down to the stages that one relation needs.
import { fail, PigError } from "../errors.js";
import { batch } from "../execute/batch.js";
import type { Port, Step, Written } from "../execute/contracts.js";
import { requireValuesIn } from "../execute/params.js";
import { stagesOf } from "../execute/run.js";
import { Stage } from "../execute/stage.js";
import { expandBraces, splitList, stepsBelow } from "../files/glob.js";
import type { Locations } from "../files/locations.js";
import { TupleSink } from "../formats/tuple-sink.js";

interface Selection {
  /** What the script does before it gets to the relation. */
  readonly before: readonly Step[];
  readonly batch: Step;
}

/** Stage code serves all outputs of its batch, so it gets this for those that aren't wanted. */
function discarding(port: Port): Port {
  const anything: object = new Proxy(() => undefined, { get: () => anything, apply: () => false });
  const handle = port.output ? new TupleSink(() => undefined) : anything;
  return {
    setUp: () => null,
    connect: () => ({ handle, satisfied: () => true, close: () => null }),
    accept: () => undefined,
  };
}

/** The stages that lead to a port, and the ports on the way. */
function upstreamOf(last: Port, stages: readonly Stage[]): Set<object> {
  const wanted = new Set<object>([last]);
  for (const target of wanted) {
    for (const stage of stages) {
      for (const port of stage.ports.filter((port) => port === target || port.feeds === target)) {
        wanted.add(stage).add(port).add(stage.input);
        for (const other of stage.ports) if (other.needs) wanted.add(other.needs);
      }
    }
  }
  return wanted;
}

/** Finds the last output of an alias, and makes a batch that writes it, and nothing else, to a port. */
export function select(
  steps: readonly Step[],
  alias: string,
  portFor: (output: Written) => Port,
): Selection {
  const portsOf = (step: Step) => step.batch?.flatMap(({ ports }) => ports) ?? [];
  const index = steps.findLastIndex((step) => portsOf(step).some((p) => p.output?.alias === alias));
  const candidates = portsOf(steps[index] ?? {}).filter((port) => port.output?.alias === alias);
  const port = candidates.find(({ output }) => !output?.superseded);
  if (!port?.output) {
    const aliases = new Set(steps.flatMap(portsOf).flatMap(({ output }) => output?.alias ?? []));
    const hint = `it prints or stores ${[...aliases].join(", ") || "nothing"}`;
    return fail("unknown-alias", `this script has no DUMP or STORE of ${alias}`, hint);
  }
  const stages = steps[index].batch ?? [];
  const [wanted, target] = [upstreamOf(port, stages), portFor(port.output)];
  const replaced = (other: Port) =>
    other === port ? target : wanted.has(other) || other.needs ? other : discarding(other);
  const kept = stages
    .filter((stage) => wanted.has(stage))
    .map(({ code, input, ports }) => new Stage(code, input, ports.map(replaced)));
  return { before: steps.slice(0, index), batch: batch(...kept) };
}

/** The paths that a step may change. Null stands for any. */
function changesOf(step: Step): { statement: string; path: string | null; what: string }[] {
  if (!step.command) {
    const outputs = stagesOf([step]).flatMap(({ ports }) => ports.map(({ output }) => output));
    return outputs.flatMap((output) =>
      output?.path && output.statement
        ? { statement: output.statement, path: output.path, what: "the STORE" }
        : [],
    );
  }
  const { statement, name, paths } = step.command;
  const verb = name.replace(/^fs -/, "").toLowerCase();
  let changed: readonly (string | null)[] = [];
  if (verb === "sh") changed = [null];
  else if (/^(cp|copy|put|get)/.test(verb)) changed = paths.slice(-1);
  else if (/^(mv|move|rm|mkdir|touch)/.test(verb)) changed = paths;
  return changed.map((path) => ({ statement, path, what: `the command \`${name}\`` }));
}

function resolveAll(path: string, locations: Locations): string[] {
  return splitList(path)
    .flatMap(expandBraces)
    .map((one) => locations.resolve(one).replaceAll("\\", "/"));
}

/** A step that does the SETs and `cd`s before a batch, and fails if the batch needs any other step. */
export function preparation(before: readonly Step[], wanted: Step, alias: string): Step {
  const loads = stagesOf([wanted]).flatMap(({ input }) => input.load ?? []);
  return {
    async perform(run) {
      const changes = [];
      for (const step of before) {
        if (/^(set|cd)$/i.test(step.command?.name ?? "")) await step.perform(run);
        for (const change of loads.length > 0 ? changesOf(step) : [])
          changes.push({ ...change, paths: change.path && resolveAll(change.path, run.locations) });
      }
      requireValuesIn(...loads.map(({ path }) => path));
      for (const load of loads) {
        const read = resolveAll(load.path, run.locations);
        const isRead = (path: string) =>
          read.some((other) => stepsBelow(other, path) ?? stepsBelow(path, other));
        const cause = changes.findLast(({ paths }) => !paths || paths.some(isRead));
        if (!cause) continue;
        throw new PigError({
          code: "depends-on-files",
          message: `${alias} reads ${load.path}, which ${cause.what} at ${cause.statement} ${cause.paths ? "changes" : "may change"} first, and rows() does nothing to files`,
          hint: `use run(), or give the rows of ${load.alias} in \`inputs\``,
          statement: load.statement,
        });
      }
    },
  };
}
