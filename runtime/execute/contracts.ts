// How the scheduler sees operators and formats. Every thread builds the same inputs and ports by
// calling the module's script function, so only splits, setups and results travel between threads,
// and those must survive a structured clone.
import type { Problem } from "../errors.js";
import type { LoadOptions } from "../formats/load.js";
import type { Space } from "../kernel/heap.js";
import type { PageStore } from "./page-store.js";
import type { Surroundings } from "../running.js";
import type { Schema } from "../values/value.js";
import type { Run } from "./run.js";
import type { Stage } from "./stage.js";

export type Awaitable<T> = T | Promise<T>;

/** Where a stage's rows come from: a LOAD, or the reading end of a shuffle. */
export interface Input<Source = unknown, Split = unknown> {
  /** Set if it is a LOAD. */
  readonly load?: LoadOptions;
  /** A stage of the input's own, which runs just before the one that reads it. */
  readonly preparation?: Stage;
  /** The stage that reads it, which sets this. */
  reader?: Stage;
  /** Called when its batch starts, before any data is touched. */
  check?(run: Run): Awaitable<void>;
  /** The work of reading it, in bytes. Known once everything that writes to it has finished. */
  size(): number;
  /** Cuts it into at most one split for each share. The shares add up to 1. */
  split(shares: readonly number[], run: Run): Split[];
  /** Yields once for each block. */
  read(split: Split, task: Task): Iterable<Source> | AsyncIterable<Source>;
}

/** What a DUMP or a STORE writes. */
export interface Written {
  readonly alias: string;
  readonly schema?: Schema;
  readonly path?: string;
  readonly statement?: string;
  /** Whether a later output of its batch has the same alias. */
  readonly superseded?: boolean;
}

/** What a stage function gets besides its rows: a STORE, the writing end of a shuffle, a scalar. */
export interface Port<Handle = unknown, Setup = unknown, Result = unknown> {
  /** Set if it is a DUMP or a STORE. */
  readonly output?: Written;
  /** The input that can be read only after this port's stage has run. */
  readonly feeds?: object;
  /** What must be complete before this port's stage runs. */
  readonly needs?: object;
  /** Whether each task builds up a state, so that fewer tasks are better. */
  prefersFewTasks?(run: Run): boolean;
  check?(run: Run): Awaitable<void>;
  /** Called in the driver for each task, in order. */
  setUp(run: Run): Setup;
  connect(setup: Setup, task: Task): Awaitable<Connection<Handle, Result>>;
  /** Called in the driver with each task's result, in order. */
  accept(result: Result, run: Run): Awaitable<void>;
  /** Whether it stores files, and they aren't in place yet. */
  isUnpublished?(): boolean;
  /** Called when every stage of the batch has succeeded, for the work that can still fail. */
  seal?(run: Run): Awaitable<void>;
  /** Called when every port of the batch is sealed. */
  commit?(run: Run): Awaitable<void>;
  /** Called when the batch is over, however it ended. */
  cleanUp?(run: Run): Awaitable<void>;
}

/** A port within one task. */
export interface Connection<Handle = unknown, Result = unknown> {
  readonly handle: Handle;
  /** Whether it has no use for more rows. */
  satisfied?(): boolean;
  /** Called between blocks, to wait for a slow consumer. */
  drain?(): Awaitable<void>;
  close(): Awaitable<Result>;
  /** Called instead of `close` when the task fails, or after a `close` that failed. */
  abandon?(): Awaitable<void>;
}

/** One stage applied to one split. */
export interface Task extends Surroundings {
  readonly pages: PageStore;
  readonly space: Space;
  /** The part of the heap that this thread's tasks of one stage share. */
  readonly stageSpace: Space;
  /** What the script has SET. */
  readonly settings: ReadonlyMap<string, string>;
  /** The run, if this task is in the driver's own thread. */
  readonly run?: Run;
  /** Where a task that may run more than once writes the files that are meant for a folder. */
  readonly ownFolder?: (folder: string) => Promise<string>;
}

export interface TaskOrder {
  readonly id: number;
  /** An index into the job's stages. */
  readonly stage: number;
  readonly split: unknown;
  readonly setups: readonly unknown[];
}

/** What all tasks of a stage have in common. */
export interface TaskConditions {
  readonly seed: number;
  readonly startTime: number;
  readonly strict: boolean;
  readonly memory: number;
  readonly settings: ReadonlyMap<string, string>;
}

export type TaskOutcome =
  | {
      readonly kind: "done";
      readonly results: unknown[];
      readonly warnings: Surroundings["warnings"]["byKey"];
    }
  | { readonly kind: "failed"; readonly problem: Problem; readonly cause: unknown }
  | { readonly kind: "stopped" };

export type Finished = Extract<TaskOutcome, { kind: "done" }>;

/** Something that runs tasks. */
export interface Engine {
  /** Says how much input a batch has, so that threads can start while it is being planned. */
  expect(bytes: number): void;
  /** How to divide work of this size into tasks. It must not depend on timing. */
  shares(bytes: number, fewTasks: boolean, stage: Stage): number[];
  /** Passes on the outcomes in the tasks' order. Rejects only once no task is running. */
  execute(
    orders: readonly TaskOrder[],
    conditions: TaskConditions,
    accept: (outcome: Finished) => Promise<void>,
  ): Promise<void>;
  /** Says that a batch is over, and that nothing will read its blocks again. */
  endBatch?(): void;
  close(): Awaitable<void>;
}

/** One thing that a script does: a batch of stages, or a command. */
export interface Step {
  /** A batch's stages as the module lists them. */
  readonly batch?: readonly Stage[];
  /** Those, and the stages that prepare their inputs. */
  readonly stages?: readonly Stage[];
  readonly command?: {
    readonly statement: string;
    readonly name: string;
    readonly paths: readonly string[];
  };
  perform(run: Run): Awaitable<void>;
}
