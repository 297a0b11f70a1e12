import { fail } from "../../errors.js";
import { running, type Surroundings } from "../../running.js";
import { buildText } from "../../values/byte-writer.js";
import type { Text } from "../../values/text.js";
import { random } from "../random-stream.js";

/** The halves of java.util.Random's multiplier. Its 48-bit state is kept in two halves too. */
const HIGH_FACTOR = 0x5de;
const LOW_FACTOR = 0xece66d;
const HALF = 0x1000000;

/** Gives the numbers that Java does for a seed. As in Pig, each task starts them afresh. */
export class SeededRandom {
  private task: Surroundings | undefined;
  private high = 0;
  private low = 0;

  constructor(private readonly seed: bigint) {}

  private bits(count: number): number {
    const low = this.low * LOW_FACTOR + 11;
    const carry = Math.floor(low / HALF);
    const crossed = Math.imul(this.high, LOW_FACTOR) + Math.imul(this.low, HIGH_FACTOR);
    this.high = (crossed + carry) & (HALF - 1);
    this.low = low - carry * HALF;
    return (this.high << (count - 24)) | (this.low >>> (48 - count));
  }

  next(): number {
    if (this.task !== running.task) {
      this.task = running.task;
      this.high = Number(BigInt.asUintN(24, this.seed >> 24n)) ^ HIGH_FACTOR;
      this.low = Number(BigInt.asUintN(24, this.seed)) ^ LOW_FACTOR;
    }
    return (this.bits(26) * 2 ** 27 + this.bits(27)) / 2 ** 53;
  }
}

export function seededRandom(seed: bigint): SeededRandom {
  return new SeededRandom(seed);
}

export function nextRandom(generator: SeededRandom): number {
  return generator.next();
}

export function randomInt(lowest: number, highest: number): number {
  if (lowest > highest) fail("bad-argument", `no int is from ${lowest} up to ${highest}`);
  return lowest + Math.floor(random() * (highest - lowest + 1));
}

/** Sixteen bits as four hexadecimal digits, the first in the highest byte. */
function hexDigits(bits: number): number {
  const bytes = ((bits & 0xff00) << 8) | (bits & 0xff);
  const values = ((bytes << 4) | bytes) & 0x0f0f0f0f;
  const letters = ((values + 0x06060606) >> 4) & 0x01010101;
  return values + 0x30303030 + letters * 0x27;
}

/** A version 4 UUID from the task's stream, so that a retried task gives the same ones. */
export function randomUuid(): Text {
  const out = buildText();
  for (let group = 0; group < 8; group++) {
    let bits = (random() * 0x10000) | 0;
    if (group === 3) bits = (bits & 0x0fff) | 0x4000;
    if (group === 4) bits = (bits & 0x3fff) | 0x8000;
    if (group >= 2 && group <= 5) out.byte(0x2d);
    out.word(hexDigits(bits));
  }
  return out.take();
}
