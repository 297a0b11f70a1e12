import { text } from "../../values/byte-writer.js";
import { sameText, type Text } from "../../values/text.js";

const MOST_REMEMBERED = 10_000;

/** Keeps what was built from a text, such as a pattern in a field, for the rows that repeat it. */
export function remembering<T>(build: (source: string) => T): (source: Text | string) => T {
  const known = new Map<string, { readonly source: Text; readonly built: T }>();
  const keys: string[] = [];
  let latest: { readonly source: Text; readonly built: T } | undefined;
  return (source) => {
    if (typeof source !== "string" && latest && sameText(latest.source, source))
      return latest.built;
    const key = source.toString();
    latest = known.get(key);
    if (!latest) {
      latest = { source: text(key).copy(), built: build(key) };
      // Forgetting at random still helps a CROSS that goes round and round a longer list.
      const slot =
        keys.length < MOST_REMEMBERED ? keys.length : Math.floor(Math.random() * keys.length);
      known.delete(keys[slot]);
      keys[slot] = key;
      known.set(key, latest);
    }
    return latest.built;
  };
}
