import { running } from "../../running.js";
import { buildText, text as textOf } from "../../values/byte-writer.js";
import { printLong } from "../../values/print-numbers.js";
import type { Text } from "../../values/text.js";

/** Piggybank's FNV-1, which has its own starting value and takes bytes as signed. */
export function hashFnv({ view, start, end }: Text, modulus = 0): number {
  let hash = 33554467;
  for (let at = start; at < end; at++) hash = Math.imul(hash, 0x01000193) ^ view.getInt8(at);
  return modulus > 0 ? Math.abs(hash) % modulus : Math.abs(hash);
}

let crypto: typeof import("node:crypto") | undefined;

export function digest(text: Text, algorithm: string, encoding: "hex" | "base64"): Text {
  crypto ??= process.getBuiltinModule("node:crypto");
  return textOf(crypto.hash(algorithm, text.toBytes(), encoding));
}

const idsGiven = /* @__PURE__ */ new WeakMap<object, number>();

/** The task's number and a count within it, so that a retried task gives the same ones. */
export function uniqueId(): Text {
  const { task } = running;
  const count = idsGiven.get(task) ?? 0;
  idsGiven.set(task, count + 1);
  const out = buildText();
  printLong(out, task.id);
  out.appendString("-");
  printLong(out, count);
  return out.take();
}
