// Ports that look at the rows of a statement: they count them, or keep the first few.
import type { Text } from "../values/text.js";
import type { Port, Step } from "./contracts.js";
import type { Run } from "./run.js";
import { aligned } from "./terminal.js";

export class Counter {
  rows = 0;

  add(): void {
    this.rows++;
  }
}

export interface CounterOptions {
  /** The statement's place among those of the script. */
  readonly id: number;
  /** The places of the statements that it reads. */
  readonly inputs: readonly number[];
  readonly statement: string;
  readonly title: string;
}

/** A statement that runs in several batches gets the counts of the last. */
export function counter({ id, inputs, ...names }: CounterOptions): Port<Counter> {
  let rowsOut = 0;
  const port: Port<Counter, null, number> = {
    setUp: () => null,
    connect() {
      const handle = new Counter();
      return { handle, close: () => handle.rows };
    },
    accept: (rows) => void (rowsOut += rows),
    seal: (run) => void (run.statementStats[id] = { ...names, rowsIn: [], rowsOut }),
    commit({ statementStats: statements }) {
      statements[id] = {
        ...names,
        rowsIn: inputs.map((input) => statements[input].rowsOut),
        rowsOut,
      };
    },
  };
  return port;
}

/** Of one value, in characters. */
export const LONGEST_SAMPLE = 80;

/** Rows as DUMP would print their fields, with long ones cut short. */
export type SampleRows = (string | null)[][];

export class Sampler {
  readonly rows: SampleRows = [];

  constructor(private readonly most: number) {}

  hasRoom(): boolean {
    return this.rows.length < this.most;
  }

  add(fields: readonly (Text | null)[]): void {
    const shortened = (text: string) =>
      text.length > LONGEST_SAMPLE ? `${text.slice(0, LONGEST_SAMPLE - 1)}…` : text;
    this.rows.push(fields.map((field) => field && shortened(field.toString())));
  }
}

export interface Sample {
  readonly id: number;
  readonly statement: string;
  readonly title: string;
  /** The name and type of each field. */
  readonly fields: readonly string[];
  readonly rows: SampleRows;
}

const samplesByRun = /* @__PURE__ */ new WeakMap<Run, Sample[]>();

/** Keeps a statement's first rows for a later step. */
export function sampler(most: number, about: Omit<Sample, "rows">): Port<Sampler> {
  const rows: SampleRows = [];
  const port: Port<Sampler, null, SampleRows> = {
    setUp: () => null,
    connect() {
      const handle = new Sampler(most);
      return { handle, close: () => handle.rows, satisfied: () => !handle.hasRoom() };
    },
    accept: (more) => void rows.push(...more.slice(0, most - rows.length)),
    commit: (run) =>
      void samplesByRun.set(run, [...(samplesByRun.get(run) ?? []), { ...about, rows }]),
  };
  return port;
}

function sampleText({ statement, title, fields, rows }: Sample): string {
  // Data must not act on the terminal.
  const printable = (field: string | null) => field?.replace(/\p{Cc}/gu, "\ufffd") ?? "";
  const lines = aligned([fields, ...rows.map((row) => row.map(printable))]);
  return `${title}  (${statement})\n${lines.replace(/^(?=.)/gm, "  ")}${rows.length > 0 ? "" : "  (no rows)\n"}\n`;
}

/** Prints what the samplers have kept, for ILLUSTRATE. */
export function printSamples(_statement: string, format: string): Step {
  return {
    perform(run) {
      const samples = (samplesByRun.get(run) ?? []).sort((a, b) => a.id - b.id);
      samplesByRun.delete(run);
      return run.print(
        Buffer.from(format === "json" ? JSON.stringify(samples) : samples.map(sampleText).join("")),
      );
    },
  };
}
