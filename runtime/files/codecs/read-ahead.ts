import type { Chunks } from "../bytes.js";

export function stopsShort(): never {
  throw new Error("it stops short");
}

/** Chunks held ready for a decoder that can't wait for them. */
interface ReadAhead {
  readonly ready: Uint8Array[];
  /** The bytes that have come so far, whether or not they are still in `ready`. */
  received: number;
  /** False if the bytes end before that many have come. */
  reach(total: number): Promise<boolean>;
}

export function readingAhead(decode: (input: ReadAhead) => Chunks) {
  return async function* (stored: Chunks): Chunks {
    const source = stored[Symbol.asyncIterator]();
    const input: ReadAhead = {
      ready: [],
      received: 0,
      async reach(total) {
        while (input.received < total) {
          const next = await source.next();
          if (next.done) return false;
          input.ready.push(next.value);
          input.received += next.value.length;
        }
        return true;
      },
    };
    try {
      yield* decode(input);
    } finally {
      await source.return?.();
    }
  };
}
