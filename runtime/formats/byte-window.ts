import { fail } from "../errors.js";
import type { ByteInput } from "../files/file-system.js";
import { allocate, SLACK, Text, viewOf } from "../values/text.js";

const USUAL_BYTES = 256 * 1024;
const LARGEST_BYTES = 2 ** 30;

/** The part of a binary file that is being decoded. */
export class ByteWindow {
  bytes = allocate(USUAL_BYTES);
  view = viewOf(this.bytes);
  at = 0;
  end = 0;

  constructor(
    private readonly input: ByteInput,
    readonly file: string,
    /** Where in the file the buffer starts. */
    private base = 0,
  ) {}

  get available(): number {
    return this.end - this.at;
  }

  get offset(): number {
    return this.base + this.at;
  }

  /** Makes some bytes available, which ends the life of earlier views. False if the file has fewer. */
  async fill(count: number): Promise<boolean> {
    if (this.available >= count) return true;
    this.bytes.copyWithin(0, this.at, this.end);
    this.base += this.at;
    this.end -= this.at;
    this.at = 0;
    while (this.end < count) {
      if (this.end === this.bytes.length - SLACK) this.grow();
      const read = await this.input.read(
        this.bytes,
        this.end,
        this.bytes.length - SLACK - this.end,
      );
      if (read === 0) return false;
      this.end += read;
    }
    return true;
  }

  private grow(): void {
    if (this.end >= LARGEST_BYTES)
      fail("record-too-long", `${this.file} has a record or block of more than 1 GB`);
    const larger = allocate(2 * this.end);
    larger.set(this.bytes);
    this.bytes = larger;
    this.view = viewOf(larger);
  }

  take(count: number): Text {
    this.at += count;
    return new Text(this.bytes, this.view, this.at - count, this.at);
  }
}

export function damaged(file: string, format: string, detail: string): never {
  return fail("corrupt-file", `${file} isn't a whole ${format} file: ${detail}`);
}
