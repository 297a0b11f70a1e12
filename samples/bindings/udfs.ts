import type { LineLoader } from "pigc/runtime";

interface Request {
  path: string | undefined;
  bytes: bigint;
}

export function keyValueLoader(separator: string): LineLoader<Request> {
  return {
    parseLine(line) {
      if (line.startsWith("#")) return null;
      const values = new Map(
        line.split(" ").map((pair) => pair.split(separator, 2) as [string, string]),
      );
      return { path: values.get("path"), bytes: BigInt(values.get("bytes") ?? 0) };
    },
  };
}

export function normalize(path: string): string {
  return path.toLowerCase().replace(/\/?(\?.*)?$/, "");
}
