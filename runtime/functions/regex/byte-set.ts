const EACH_BYTE = 0x01010101;

/** A set of bytes, made for skipping over runs of them. */
export class ByteSet {
  /**
   * Sets such as `.`, `\S` and `[^"]` have every ASCII byte from some point on, but for one. Those bytes
   * can be recognised four at a time, so these hold that point and that one in each of their bytes.
   * For any other set, `lowest` is negative.
   */
  private readonly lowest: number;
  private readonly except: number;

  constructor(readonly has: Uint8Array) {
    const except = has.lastIndexOf(0, 0x7f);
    const lowest = except > 0 ? has.lastIndexOf(0, except - 1) + 1 : 0;
    this.lowest = lowest <= 0x30 ? Math.imul(lowest, EACH_BYTE) : -1;
    this.except = Math.imul(Math.max(except, 0), EACH_BYTE);
  }

  /** The offset of the first byte that isn't in the set, or `limit`. */
  skip(view: DataView, at: number, limit: number): number {
    const { has, lowest, except } = this;
    // Offsets that V8 knows to be 32-bit stay in registers, which saves a third of the time.
    at |= 0;
    while (at < limit) {
      const word = view.getInt32(at, true);
      if (lowest < 0) {
        const one = has[word & 0xff];
        const two = one & has[(word >> 8) & 0xff];
        const three = two & has[(word >> 16) & 0xff];
        if ((three & has[word >>> 24]) === 0) return Math.min((at + one + two + three) | 0, limit);
        at = (at + 4) | 0;
        continue;
      }
      const doubtful = (word | (word - lowest) | ((word ^ except) - 0x01010101)) & 0x80808080;
      if (doubtful === 0) {
        at = (at + 4) | 0;
        continue;
      }
      const shift = 24 - Math.clz32(doubtful & (0 - doubtful));
      at = (at + (shift >> 3)) | 0;
      if (has[(word >> shift) & 0xff] === 0) return Math.min(at, limit);
      at = (at + 1) | 0;
    }
    return limit;
  }
}
