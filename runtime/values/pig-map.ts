import { wellFormed } from "./byte-writer.js";
import { sameText, type Text } from "./text.js";
import type { Value } from "./value.js";

/** A map of up to so many keys, or one that is searched only so often, is faster without an index. */
const FEW = 16;

/** Keeps its keys in the order in which they came. They are chararrays, and so may be views. */
export class PigMap<Entry = Value> implements Iterable<readonly [Text, Entry]> {
  private positions: Map<string, number> | undefined;
  private searches = 0;

  /** The keys must differ. */
  constructor(
    readonly keys: Text[] = [],
    readonly values: Entry[] = [],
  ) {}

  get size(): number {
    return this.keys.length;
  }

  private positionOf(key: Text): number {
    const { keys } = this;
    if (keys.length > FEW && ++this.searches > FEW) {
      const positions = (this.positions ??= new Map<string, number>());
      for (let i = positions.size; i < keys.length; i++) positions.set(keys[i].toString(), i);
      return positions.get(key.toString()) ?? -1;
    }
    for (let i = 0; i < keys.length; i++) if (sameText(keys[i], key)) return i;
    return -1;
  }

  get(key: Text): Entry | null {
    const at = this.positionOf(key);
    return at < 0 ? null : this.values[at];
  }

  /** Only for whoever is making the map. */
  set(bytes: Text, value: Entry): void {
    const key = wellFormed(bytes);
    const at = this.positionOf(key);
    if (at >= 0) return void (this.values[at] = value);
    this.keys.push(key);
    this.values.push(value);
  }

  withValues<Changed>(change: (value: Entry) => Changed): PigMap<Changed> {
    return new PigMap(
      this.keys,
      this.values.map((value) => change(value)),
    );
  }

  entries(): (readonly [Text, Entry])[] {
    return this.keys.map((key, i) => [key, this.values[i]]);
  }

  [Symbol.iterator]() {
    return this.entries().values();
  }
}

export function mapOfEntries<Entry>(entries: readonly (readonly [Text, Entry])[]): PigMap<Entry> {
  const map = new PigMap<Entry>();
  for (const [key, value] of entries) map.set(key, value);
  return map;
}
