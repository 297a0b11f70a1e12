// JOIN of two inputs, and CROSS, which is a join whose keys are empty. Both sides are stored by hash
// and joined a partition at a time, with the smaller side of each in a table. But if one side is
// complete and small when the other is about to be written, that one isn't stored: its rows go
// straight through the table and into the next stage.
import type { Connection, Input, Port, Task } from "../execute/contracts.js";
import type { Run } from "../execute/run.js";
import { deal, sumOf } from "../execute/shares.js";
import type { Stage } from "../execute/stage.js";
import { within } from "../execute/task.js";
import { heap, type Space } from "../kernel/heap.js";
import { type JoinRoles, Matches } from "./join-table.js";
import { KeyTable } from "./key-table.js";
import {
  appendPartitions,
  HASH_PARTITIONS,
  noPartitions,
  type Partitions,
  PartitionWriter,
  subdivide,
} from "./partition-writer.js";
import { hasOneKey } from "./ranges.js";
import {
  type Block,
  bytesIn,
  lengthOf,
  RecordLoader,
  Records,
  recordsIn,
  RecordWriter,
} from "./records.js";

/** Every thread builds its own table, which pays up to about this size. */
const STREAMED_TABLE_BYTES = 24 * 2 ** 20;
/** Sides this small together are joined as one partition. */
const JOINED_WHOLE = 2 ** 18;

/** The writing end of a side: write a key, end it, write its row and end that. */
export type JoinSide = RecordWriter;

export interface JoinOptions {
  /** The sides whose rows are kept if they have no partner. */
  readonly keep?: "left" | "right" | "both";
  /** The most values in a row that may be missing. */
  readonly width?: number;
  readonly cross?: boolean;
}

/** The two sides of a partition. Of a CROSS, a task takes only some of the larger side's records. */
interface Pair {
  readonly left: readonly Block[];
  readonly right: readonly Block[];
  readonly slice?: readonly [from: number, to: number];
}

type SideSetup = null | { readonly table: Block[]; readonly setups: unknown[] };
type SideResult = { readonly stored: Partitions } | { readonly streamed: unknown[] };

class Side implements Port<JoinSide, SideSetup, SideResult> {
  readonly partitions = noPartitions(HASH_PARTITIONS);
  /** The other side's table, which this thread's tasks of one stage share. */
  private readonly tables = new WeakMap<Space, KeyTable>();

  constructor(
    readonly feeds: Join,
    readonly isLeft: boolean,
  ) {}

  private get other(): Side {
    return this.isLeft ? this.feeds.right : this.feeds.left;
  }

  /** The stage that rows can go straight into, if there is one. */
  private streamsInto(run: Run): Stage | undefined {
    const { reader, options } = this.feeds;
    const table = this.other.partitions.flat();
    const fits = bytesIn(table) <= Math.min(STREAMED_TABLE_BYTES, run.taskMemory / 4);
    // The work of a CROSS is in its output, which splitting its input wouldn't spread.
    const fansOut = options.cross && recordsIn(table) > 1;
    const ready = run.isComplete(this.other) && reader && run.canRun(reader);
    return ready && fits && !fansOut && !this.feeds.roles(!this.isLeft).keepsTable
      ? reader
      : undefined;
  }

  prefersFewTasks(run: Run): boolean {
    return this.streamsInto(run)?.prefersFewTasks(run) ?? true;
  }

  setUp(run: Run): SideSetup {
    const next = this.streamsInto(run);
    return next ? { table: this.other.partitions.flat(), setups: next.setUp(run) } : null;
  }

  async connect(setup: SideSetup, task: Task): Promise<Connection<JoinSide, SideResult>> {
    const { reader, options } = this.feeds;
    if (!setup || !reader) return storingConnection(task);
    const { space, stageSpace } = task;
    let table = this.tables.get(stageSpace);
    if (!table) {
      const records = new RecordLoader(task, stageSpace).load(setup.table);
      this.tables.set(stageSpace, (table = new KeyTable(stageSpace)));
      table.index([records], records.count, true);
    }
    const matches = new Matches(table, options.width ?? 0, space);
    matches.begin(this.feeds.roles(!this.isLeft));
    const next = await reader.connect(setup.setups, task);
    const handle = new RecordWriter((records) => {
      matches.probeWith(records);
      for (const block of matches.blocks()) next.process(block);
    }, space);
    return {
      handle,
      satisfied: () => next.satisfied(),
      drain: () => next.drain(),
      abandon: () => next.abandon(),
      async close() {
        within(task, () => handle.flush());
        return { streamed: await next.close() };
      },
    };
  }

  async accept(result: SideResult, run: Run): Promise<void> {
    if ("stored" in result) appendPartitions(this.partitions, result.stored);
    else await this.feeds.reader?.accept(result.streamed, run);
  }
}

function storingConnection(task: Task): Connection<JoinSide, SideResult> {
  const partitions = new PartitionWriter(task);
  const handle = new RecordWriter((records) => partitions.add(records), task.space);
  const close = () => {
    handle.flush();
    return { stored: partitions.finish() };
  };
  return { handle, close };
}

class Join implements Input<Matches, Pair[]> {
  readonly left: Side = new Side(this, true);
  readonly right: Side = new Side(this, false);
  /** Set by the stage that reads the join. */
  reader?: Stage;

  constructor(readonly options: JoinOptions) {}

  roles(tableIsLeft: boolean): JoinRoles {
    const keeps = (side: string) => this.options.keep === side || this.options.keep === "both";
    const [table, probe] = tableIsLeft ? ["left", "right"] : ["right", "left"];
    return { tableIsLeft, keepsTable: keeps(table), keepsProbe: keeps(probe) };
  }

  private givesRows({ left, right }: Pair): boolean {
    const { keepsTable: keepsLeft, keepsProbe: keepsRight } = this.roles(true);
    return left.length > 0 ? right.length > 0 || keepsLeft : right.length > 0 && keepsRight;
  }

  private pairs(left = this.left.partitions, right = this.right.partitions): Pair[] {
    return left
      .map((blocks, i) => ({ left: blocks, right: right[i] }))
      .filter((pair) => this.givesRows(pair));
  }

  size(): number {
    return sumOf(this.pairs(), ({ left, right }) =>
      this.options.cross
        ? bytesIn(left) * recordsIn(right) + bytesIn(right) * recordsIn(left)
        : bytesIn(left) + bytesIn(right),
    );
  }

  split(shares: readonly number[]): Pair[][] {
    const pairs = this.pairs();
    if (this.options.cross) {
      let done = 0;
      return pairs.flatMap((pair) =>
        shares.map((share, i) => [
          { ...pair, slice: [done, (done = i < shares.length - 1 ? done + share : 1)] as const },
        ]),
      );
    }
    if (shares.length === 1 && pairs.length > 0 && this.size() <= JOINED_WHOLE) {
      return [
        [{ left: pairs.flatMap(({ left }) => left), right: pairs.flatMap(({ right }) => right) }],
      ];
    }
    return deal(pairs, ({ left, right }) => bytesIn(left) + bytesIn(right), shares);
  }

  *read(pairs: Pair[], task: Task): Generator<Matches> {
    const table = new KeyTable(task.space);
    const work = {
      table,
      matches: new Matches(table, this.options.width ?? 0, task.space),
      held: new RecordLoader(task),
      probe: new RecordLoader(task),
      task,
    };
    for (const pair of pairs) yield* this.joinPair(pair, work, 1);
  }

  private *joinPair(pair: Pair, work: Work, level: number): Generator<Matches> {
    const { table, matches, held, probe, task } = work;
    const roles = this.roles(bytesIn(pair.left) < bytesIn(pair.right));
    const [small, large] = roles.tableIsLeft ? [pair.left, pair.right] : [pair.right, pair.left];
    const parts = Math.ceil(bytesIn(small) / (task.memory / 4));
    // With one key, every row has partners in every part, so the table can be taken in parts.
    if (parts > 1 && !hasOneKey([...small, ...large], task)) {
      const divide = (blocks: readonly Block[]) => subdivide(blocks, level, probe, task);
      const [left, right] = [divide(pair.left), divide(pair.right)];
      for (const smaller of this.pairs(left, right)) yield* this.joinPair(smaller, work, level + 1);
      return;
    }
    const shares = Array<number>(parts).fill(1 / parts);
    for (const part of parts > 1 ? deal(small, (block) => block.bytes, shares) : [small]) {
      table.index([held.load(part)], recordsIn(part), true);
      matches.begin(roles);
      for (const records of sliceOf(large, pair.slice, probe)) {
        matches.probeWith(records);
        yield* matches.blocks();
      }
      if (!roles.keepsTable) continue;
      matches.listLeftovers();
      yield* matches.blocks();
    }
    if (!pair.slice) for (const block of [...small, ...large]) task.pages.free(block);
  }
}

interface Work {
  readonly table: KeyTable;
  readonly matches: Matches;
  readonly held: RecordLoader;
  readonly probe: RecordLoader;
  readonly task: Task;
}

/** The records with indexes from `from` up to `to`. */
function between(records: Records, from: number, to: number): Records {
  if (from <= 0 && to >= records.count) return records;
  const kept = new Records(records.start);
  for (let i = 0; i < Math.min(to, records.count); i++) {
    kept.end += lengthOf(heap().view, kept.end);
    if (i < from) kept.start = kept.end;
    else kept.count++;
  }
  return kept;
}

/** The records between two fractions of their number, a block at a time. */
function* sliceOf(blocks: readonly Block[], slice: Pair["slice"], loader: RecordLoader) {
  let [skip, stop] = (slice ?? [0, 1]).map((fraction) => Math.round(fraction * recordsIn(blocks)));
  for (const block of blocks) {
    if (skip < block.records && stop > 0) yield between(loader.load([block]), skip, stop);
    skip -= block.records;
    stop -= block.records;
  }
}

export function join(
  options: JoinOptions = {},
): Input<Matches> & { readonly left: Port<JoinSide>; readonly right: Port<JoinSide> } {
  return new Join(options);
}
