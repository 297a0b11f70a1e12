const EACH_BYTE = 0x01010101;

/** A set of bytes, made for skipping over runs of them. */
export class ByteSet {
  /**
   * Sets such as `.`, `\S` and `[^"]` have every ASCII byte from some point on, but for one. Those bytes
   * can be recognised four at a time, so these hold that point and that one in each of their bytes.
   */
  private readonly lowest: number;
  private readonly except: number;
  private readonly isBroad: boolean;

  constructor(readonly has: Uint8Array) {
    const except = has.lastIndexOf(0, 0x7f);
    const lowest = except > 0 ? has.lastIndexOf(0, except - 1) + 1 : 0;
    this.isBroad = lowest <= 0x30;
    this.lowest = Math.imul(lowest, EACH_BYTE);
    this.except = Math.imul(Math.max(except, 0), EACH_BYTE);
  }

  /** The offset of the first byte that isn't in the set, or `limit`. */
  skip(bytes: Buffer, view: DataView, at: number, limit: number): number {
    const { has } = this;
    if (!this.isBroad) {
      while (at < limit && has[bytes[at]] !== 0) at++;
      return at;
    }
    while (at < limit) {
      const word = view.getInt32(at, true);
      const doubtful =
        (word | (word - this.lowest) | ((word ^ this.except) - EACH_BYTE)) & 0x80808080;
      if (doubtful === 0) {
        at += 4;
      } else {
        at += (31 - Math.clz32(doubtful & -doubtful)) >> 3;
        if (has[bytes[at]] === 0) break;
        at++;
      }
    }
    return Math.min(at, limit);
  }
}
