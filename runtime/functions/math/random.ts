import { fail } from "../../errors.js";
import { running, type Surroundings } from "../../running.js";
import { text } from "../../values/byte-writer.js";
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

const UUID_FORM = "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx";
const HEX_DIGITS = "0123456789abcdef";

/** A version 4 UUID from the task's stream, so that a retried task gives the same ones. */
export function randomUuid(): Text {
  const uuid = text(UUID_FORM);
  let bits = 0;
  for (let i = 0; i < UUID_FORM.length; i++, bits >>>= 4) {
    if (i % 8 === 0) bits = (random() * 2 ** 32) >>> 0;
    const place = UUID_FORM[i];
    if (place !== "x" && place !== "y") continue;
    uuid.bytes[uuid.start + i] = HEX_DIGITS.charCodeAt(place === "x" ? bits & 15 : 8 + (bits & 3));
  }
  return uuid;
}
