import { sameText, type Text } from "../../values/text.js";

const MOST_REMEMBERED = 1000;

/** Keeps what was built from a text, such as a pattern in a field, for the rows that repeat it. */
export function remembering<T>(build: (source: string) => T): (source: Text) => T {
  const known = new Map<string, { readonly source: Text; readonly built: T }>();
  let latest: { readonly source: Text; readonly built: T } | undefined;
  return (source) => {
    if (latest && sameText(latest.source, source)) return latest.built;
    const key = source.toString();
    latest = known.get(key);
    if (!latest) {
      if (known.size === MOST_REMEMBERED) known.clear();
      known.set(key, (latest = { source: source.copy(), built: build(key) }));
    }
    return latest.built;
  };
}
