// Counts and samples every relation of a script. Only probes run: nothing is stored, and of the
// script's commands only SET and `cd` have their effect.
import { fail, PigError } from "../../runtime/errors.js";
import type { Sample, SampleRows } from "../../runtime/execute/probes.js";
import { runOnTerminal } from "../../runtime/execute/terminal.js";
import type { RunOptions } from "../../runtime/index.js";
import type { Entry } from "../analyze/outline.js";
import { importProgram } from "../emit/import-module.js";
import type { Program } from "../emit/module.js";
import { optimize } from "../optimize/index.js";
import type { Step } from "../plan/nodes.js";
import { nodesInOrder } from "../plan/traverse.js";
import { lastingPartOf } from "./lasting.js";
import { counterOf, entriesBehind, isWriting, samplerOf } from "./probes.js";

const SAMPLED_ROWS = 5;

/** What a run found out about a statement. */
export type Finding =
  { readonly count: number; readonly rows: SampleRows } | { readonly error: PigError };

/** Without these commands there would be no rows to show. */
export function refuseCommands({ parameters }: Program, outline: readonly Entry[]): void {
  const stream = nodesInOrder(outline.map(({ node }) => node)).find(
    ({ kind }) => kind === "stream",
  );
  const parameter = parameters.find(({ fallback }) => fallback?.isCommand);
  const what = stream
    ? `the STREAM at ${stream.origin.file}:${stream.origin.line}`
    : parameter && `the parameter ${parameter.name}`;
  if (what)
    fail(
      "bad-option",
      `--run would run a command, for ${what}`,
      "if that is safe, add --allow-commands",
    );
}

async function probe(
  entries: readonly Entry[],
  fresh: readonly Entry[],
  program: Program,
  options: RunOptions,
): Promise<Map<Entry, Finding>> {
  const samplers = fresh
    .filter((entry) => !isWriting(entry))
    .map((entry) => samplerOf(entry, SAMPLED_ROWS));
  const steps: Step[] = [
    ...program.steps,
    {
      kind: "batch",
      outputs: optimize([...entries.map(counterOf), ...samplers]),
      folderChanges: Infinity,
    },
    { kind: "command", origin: entries[0].origin, callee: "printSamples", arguments: [["json"]] },
  ];
  const { run } = await importProgram({ ...program, steps });
  let samples: Sample[] = [];
  let counts: number[] = [];
  const write = (bytes: Uint8Array, done: () => void) => {
    samples = JSON.parse(Buffer.from(bytes).toString()) as Sample[];
    done();
  };
  await runOnTerminal(async (shown) => {
    const { stats, ...report } = await run({ ...shown, stats: true, stdout: { write } });
    counts = stats?.statements.map(({ rowsOut }) => rowsOut) ?? [];
    return report;
  }, options);
  const rowsOf = new Map(samples.map(({ id, rows }) => [id, rows]));
  return new Map(
    entries.map((entry, i) => [entry, { count: counts[i], rows: rowsOf.get(entry.id) ?? [] }]),
  );
}

/** Each batch is run alone, so that one whose input is missing doesn't keep the others from showing. */
export async function survey(
  program: Program,
  outline: readonly Entry[],
  options: RunOptions,
): Promise<Map<Entry, Finding>> {
  const findings = new Map<Entry, Finding>();
  const steps: Step[] = [];
  async function look(wanted: readonly Entry[]): Promise<void> {
    const fresh = wanted.filter((entry) => !findings.has(entry));
    if (fresh.length === 0) return;
    const entries = entriesBehind(
      fresh.map(({ node }) => node),
      outline,
    );
    try {
      const found = await probe(entries, fresh, { ...program, steps }, options);
      for (const [entry, finding] of found) if (fresh.includes(entry)) findings.set(entry, finding);
    } catch (error) {
      if (!(error instanceof PigError) || options.signal?.aborted) throw error;
      for (const entry of fresh) findings.set(entry, { error });
    }
  }
  for (const step of program.steps) {
    if (step.kind === "batch") await look(entriesBehind(step.outputs, outline));
    steps.push(...lastingPartOf(step));
  }
  await look(outline);
  return findings;
}
