// Gives Python many calls at a time: those of a bag, or of a block of rows, which wait between two
// stages with their arguments.
import type { Input, Port } from "../execute/contracts.js";
import { deal, sumOf } from "../execute/shares.js";
import type { PageStore, Stored } from "../execute/page-store.js";
import { partsOf, rowsOf, StreamedBag } from "../operators/streamed-bag.js";
import { ByteWriter } from "../values/byte-writer.js";
import { RowReader, RowWriter } from "../values/row-encoding.js";
import type { Bag, Tuple, Value } from "../values/value.js";
import type { PythonFunction } from "./python.js";

const BLOCK_BYTES = 120 * 1024;
/** Python takes about this many times as long over a byte as a stage does. */
const COST_OF_PYTHON = 32;

interface Block {
  readonly rows: Stored & { readonly records: number };
  readonly calls: Stored;
}

/** The writing end: write a row, and end it with its arguments. */
export class Calling {
  readonly row = new RowWriter();
  readonly blocks: Block[] = [];
  private readonly calls = new ByteWriter();
  private records = 0;

  constructor(
    private readonly callee: PythonFunction<unknown>,
    private readonly pages: PageStore,
  ) {}

  /** Null for a row that makes no call. */
  endRow(args: Tuple | null): void {
    this.row.boolean(args !== null);
    if (args) this.callee.note(this.calls, args);
    this.records++;
    if (this.row.length + this.calls.length >= BLOCK_BYTES) this.flush();
  }

  flush(): void {
    const { row, calls, records, pages } = this;
    if (records === 0) return;
    row.align();
    this.blocks.push({
      rows: { ...pages.put(row.written()), records },
      calls: pages.put(calls.written()),
    });
    row.length = calls.length = this.records = 0;
  }
}

/** The reading end. Every value of a row must be read, and its `result`. */
export class Called<Result> {
  readonly row = new RowReader();
  private left = 0;
  private calls: Buffer = Buffer.alloc(0);
  private nextResult?: () => Result | null;

  constructor(private readonly callee: PythonFunction<Result>) {}

  next(): boolean {
    return this.left-- > 0;
  }

  /** The calls are made here, within the stage, so that a failure names its statement. */
  result(): Result | null {
    if (!this.row.boolean()) return null;
    return (this.nextResult ??= this.callee.ask(this.calls))();
  }

  load({ rows, calls }: Block, pages: PageStore): this {
    this.row.use(pages.copy(rows));
    pages.free(rows);
    this.row.at = 0;
    this.left = rows.records;
    this.calls = pages.take(calls);
    this.nextResult = undefined;
    return this;
  }
}

export function batchedCalls<Result>(
  callee: PythonFunction<Result>,
): Input<Called<Result>> & Port<Calling> {
  const blocks: Block[] = [];
  const weigh = ({ rows, calls }: Block) => rows.bytes + calls.bytes * COST_OF_PYTHON;
  const feeds: Input<Called<Result>, Block[]> = {
    size: () => sumOf(blocks, weigh),
    // Each task starts a process, so there are no more of them than threads.
    split({ length }, { threads }) {
      const count = Math.min(length, threads);
      return deal(blocks, weigh, Array<number>(count).fill(1 / count));
    },
    *read(split, task) {
      const rows = new Called(callee);
      for (const block of split) yield rows.load(block, task.pages);
    },
  };
  const port: Port<Calling, null, Block[]> = {
    feeds,
    setUp: () => null,
    connect(_, task) {
      const handle = new Calling(callee, task.pages);
      return { handle, close: () => (handle.flush(), handle.blocks) };
    },
    accept(written) {
      for (const block of written) blocks.push(block);
    },
  };
  return Object.assign(feeds, port);
}

/** Adds a call's result to each row, or null to one that has no arguments. */
export function addResults<Row extends Tuple>(
  callee: PythonFunction<Value>,
  bag: Bag<Row>,
  argumentsOf: (row: Row) => Tuple | null,
): Bag {
  const withResults = (rows: readonly Row[]) => {
    const argumentLists = rows.map(argumentsOf);
    const nextResult = callee.askAll(argumentLists.filter((args) => args !== null));
    return rows.map((row, i) => [...row, argumentLists[i] && nextResult()]);
  };
  if (!(bag instanceof StreamedBag)) return withResults(rowsOf(bag));
  return new StreamedBag(function* () {
    for (const part of partsOf<Row>(bag)) yield withResults(part);
  });
}

/** While results are added, a bag's own row is the first field. */
export function innerRow(row: Tuple): Tuple {
  return row[0] as Tuple;
}
