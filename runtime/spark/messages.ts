// What the driver and a task say to each other. Spark carries it without reading it.
import type { Finished, TaskConditions, TaskOrder } from "../execute/contracts.js";
import type { Stored } from "../execute/page-store.js";

export interface Assignment {
  readonly order: TaskOrder;
  readonly conditions: TaskConditions;
  readonly params: Map<string, string>;
  /** Counts the stages that have been sent to Spark. */
  readonly stage: number;
  /** The memory for blocks, beyond which they go to disk. */
  readonly pageMemory: number;
  /** The driver's, since an executor's may be another. */
  readonly timeZone: string;
}

export interface Delivery {
  readonly outcome: Finished;
  /** The bytes of the blocks that are for the driver, in the order of `blocksIn`. */
  readonly printed: Buffer[];
  /** The folders in which this attempt has left its files, each with the one that they are for. */
  readonly folders: Map<string, string>;
}

/** Outside the task that has its pages, a block is known by a name. */
interface NamedBlock extends Stored {
  name: string;
}

/** With the checksum in its name, a block that came out differently in a retry can't be mistaken. */
export function blockName(stage: number, task: number, index: number, bytes: Buffer): string {
  return [stage, task, index, process.getBuiltinModule("node:zlib").crc32(bytes)].join("/");
}

export function stageThatMade(name: string): number {
  return parseInt(name);
}

/** Finds the blocks in a split, in setups or in results, whatever operator they belong to. */
export function blocksIn(value: unknown, found = new Set<NamedBlock>()): Set<NamedBlock> {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return found;
  if ("pages" in value && "bytes" in value) return found.add(value as NamedBlock);
  for (const member of Object.values(value)) blocksIn(member, found);
  return found;
}
