// Keeps rows in order between stages, and numbers them: for LIMIT, RANK, scalars, and to end a stage
// that would grow too large.
import { fail, quote } from "../errors.js";
import type { Connection, Input, Port, Task } from "../execute/contracts.js";
import { deal, sumOf } from "../execute/shares.js";
import { heap } from "../kernel/heap.js";
import { toText } from "../values/cast-text.js";
import { RowReader, RowWriter } from "../values/row-encoding.js";
import type { Tuple, Type } from "../values/value.js";
import type { Stored } from "../execute/page-store.js";
import { bytesIn, RecordLoader } from "./records.js";

const BLOCK_BYTES = 120 * 1024;

/** Rows end to end, each followed by whether it counts. */
interface RowBlock extends Stored {
  readonly records: number;
  readonly counted: number;
}

/** The writing end: write a row, and end it. */
export class Buffering {
  readonly row: RowWriter;
  readonly blocks: RowBlock[] = [];
  private records = 0;
  private counted = 0;

  constructor(
    /** How many more rows are wanted. */
    public room: number,
    private readonly task: Task,
  ) {
    this.row = new RowWriter(BLOCK_BYTES + 4096, task.space);
  }

  /** A row that doesn't count gets the number of the row before it. */
  endRow(counts = true): void {
    this.row.boolean(counts);
    this.records++;
    if (counts) this.counted++;
    if (--this.room <= 0 || this.row.length >= BLOCK_BYTES) this.flush();
  }

  flush(): void {
    const { row, records, counted } = this;
    row.align();
    if (records > 0 && this.room >= 0) {
      this.blocks.push({ ...this.task.pages.put(row.written()), records, counted });
    }
    row.length = this.records = this.counted = 0;
  }
}

/** The reading end. Every value of a row must be read, and then its `number`. */
export class Buffered {
  readonly row = new RowReader();
  private left = 0;

  constructor(
    private counted: number,
    private readonly limit: number,
  ) {}

  next(): boolean {
    return this.left-- > 0 && this.counted < this.limit;
  }

  /** Ends the row, and gives its number, from 1. */
  number(): number {
    return this.row.boolean() ? ++this.counted : this.counted;
  }

  load(block: RowBlock, loader: RecordLoader): this {
    this.row.at = loader.consume([block]).start;
    this.row.use(heap());
    this.left = block.records;
    return this;
  }
}

interface Split {
  readonly blocks: RowBlock[];
  readonly countedBefore: number;
}

class BufferingShuffle implements Input<Buffered, Split>, Port<Buffering, null, RowBlock[]> {
  readonly feeds = this;
  readonly blocks: RowBlock[] = [];
  private counted = 0;

  constructor(private readonly limit: number) {}

  setUp(): null {
    return null;
  }

  connect(_: null, task: Task): Connection<Buffering, RowBlock[]> {
    const handle = new Buffering(this.limit, task);
    const close = () => {
      handle.flush();
      return handle.blocks;
    };
    return { handle, close, satisfied: () => handle.room <= 0 };
  }

  accept(blocks: RowBlock[]): void {
    for (const block of blocks) {
      if (this.counted < this.limit) this.blocks.push(block);
      this.counted += block.counted;
    }
  }

  size(): number {
    return bytesIn(this.blocks);
  }

  split(shares: readonly number[]): Split[] {
    let counted = 0;
    return deal(this.blocks, (block) => block.bytes, shares).map((blocks) => {
      const countedBefore = counted;
      counted += sumOf(blocks, (block) => block.counted);
      return { blocks, countedBefore };
    });
  }

  *read({ blocks, countedBefore }: Split, task: Task): Generator<Buffered> {
    const rows = new Buffered(countedBefore, this.limit);
    const loader = new RecordLoader(task);
    for (const block of blocks) yield rows.load(block, loader);
  }
}

export function buffering({ limit = Infinity } = {}): Input<Buffered> & Port<Buffering> {
  return new BufferingShuffle(limit);
}

/** A relation that is used as a value. */
export class Scalar<Row extends Tuple> {
  constructor(
    private readonly rows: readonly Row[],
    private readonly alias: string,
    private readonly type: Type,
  ) {}

  /** Its only row, or null if it has none. As in Pig, more rows are an error only on use. */
  row(): Row | null {
    if (this.rows.length <= 1) return this.rows.length === 0 ? null : this.rows[0];
    const [first, second] = this.rows.map((row) => quote(toText(row, this.type).toString()));
    return fail(
      "scalar-has-many-rows",
      `\`${this.alias}\` is used as a single value, but has more than one row: ${first} and ${second}`,
      `after a JOIN, its fields are written \`${this.alias}::field\`, not \`${this.alias}.field\``,
    );
  }
}

/** Its `rows` are written as one tuple each, and its `value` is read by later stages. */
export function scalar<Row extends Tuple>(
  alias: string,
  type: Type<Tuple>,
): { rows: Port<Buffering>; value: Port<Scalar<Row>> } {
  const rows = new BufferingShuffle(2);
  const value: Port<Scalar<Row>, RowBlock[], null> = {
    needs: rows,
    setUp: () => rows.blocks,
    connect(blocks, task) {
      const found = blocks.flatMap((block) => {
        const row = new RowReader(task.pages.copy(block));
        return Array.from(
          { length: block.records },
          () => [type.read(row), row.boolean()][0] as Row,
        );
      });
      return { handle: new Scalar(found, alias, type), close: () => null };
    },
    accept: () => undefined,
  };
  return { rows, value };
}
