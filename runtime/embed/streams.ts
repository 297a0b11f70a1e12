// Between a caller, who deals in single rows, and tasks, which deal in blocks.
import { abortedBy } from "../errors.js";
import type { Awaitable } from "../execute/contracts.js";
import type { Rows } from "./types.js";

const BLOCK_ROWS = 1024;

/** Rejects when the signal aborts, even if the work never ends. */
function unlessAborted<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    signal?.addEventListener("abort", reject);
    void work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", reject));
  });
}

/** A block ends early when its source has to wait, so that a slow stream's rows aren't held back. */
export async function* blocksOf<T>(
  rows: Rows<unknown>,
  convert: (row: unknown) => T,
  signal?: AbortSignal,
): AsyncGenerator<T[]> {
  let block: T[] = [];
  if (Symbol.iterator in rows) {
    for (const row of rows) if (block.push(convert(row)) === BLOCK_ROWS) yield block.splice(0);
    yield block;
    return;
  }
  const iterator = rows[Symbol.asyncIterator]();
  let [wanted, ended] = [true, false];
  /** Resolves when the block is full or the source has ended. */
  const fill = async () => {
    while (wanted && !ended && block.length < BLOCK_ROWS) {
      const next = await iterator.next();
      if (next.done) ended = true;
      else if (block.push(convert(next.value)) === 1) setImmediate(wake);
    }
  };
  let wake: () => void = () => undefined;
  try {
    for (let filling: Promise<void> | undefined; !ended || block.length > 0;) {
      filling ??= fill().then(() => (filling = undefined));
      const paused = new Promise<void>((resolve) => (wake = resolve));
      if (block.length > 0) setImmediate(wake);
      await unlessAborted(Promise.race([filling, paused]), signal);
      const full = block;
      block = [];
      yield full;
    }
  } finally {
    wanted = false;
    // A source that is stuck answers this only when it moves again.
    if (!ended) iterator.return?.().catch(() => undefined);
  }
}

/**
 * Yields what a producer sends, and makes the producer wait while the consumer is behind. When the
 * consumer leaves, the producer's signal aborts.
 */
export async function* sentBy<T>(
  produce: (send: (item: T) => Awaitable<void>, signal: AbortSignal) => Promise<unknown>,
  outerSignal?: AbortSignal,
): AsyncGenerator<T> {
  const { Readable } = process.getBuiltinModule("node:stream");
  const leaving = new AbortController();
  const signal = AbortSignal.any([leaving.signal, outerSignal ?? []].flat());
  let resume: () => void = () => undefined;
  const channel = new Readable({ objectMode: true, highWaterMark: 1, read: () => resume() });
  const send = (item: T) =>
    channel.push(item)
      ? undefined
      : unlessAborted(new Promise<void>((resolve) => (resume = resolve)), signal);
  const production = produce(send, signal);
  const ended = Promise.allSettled([production]).then(() => channel.push(null));
  try {
    yield* channel as AsyncIterable<T>;
    await production;
  } finally {
    leaving.abort();
    await ended;
  }
}

/** The items of blocks, one by one. Resuming a generator for each would take longer than making it. */
export function itemsOf<T>(
  start: () => AsyncIterable<T[]>,
  signal?: AbortSignal,
): AsyncGenerator<T> {
  let block: T[] = [];
  let [taken, waiting] = [0, 0];
  const items: AsyncGenerator<T> = (async function* () {
    try {
      for await (block of start()) {
        for (taken = 0; taken < block.length;) {
          if (signal?.aborted) throw abortedBy(signal);
          yield block[taken++];
        }
      }
    } finally {
      taken = Infinity;
    }
  })();
  const resume = items.next.bind(items);
  items.next = () => {
    if (waiting === 0 && taken < block.length && !signal?.aborted)
      return Promise.resolve({ done: false, value: block[taken++] });
    waiting++;
    return resume().finally(() => waiting--);
  };
  return items;
}
