import type { InputPlace, RowPosition } from "../errors.js";
import { fileSystemOf } from "./locations.js";

/** The number of lines before the offset from which a task counted. */
export async function countLinesBefore(place: InputPlace | RowPosition): Promise<number> {
  if (!("offset" in place) || place.offset === 0) return 0;
  const input = await fileSystemOf(place.file).open(place.file, 0);
  const buffer = Buffer.allocUnsafe(1 << 18);
  let [lines, previous] = [0, 0];
  try {
    for (let left = place.offset, count = 1; left > 0 && count > 0; left -= count) {
      count = await input.read(buffer, 0, Math.min(left, buffer.length));
      for (let i = 0; i < count; previous = buffer[i++]) {
        if (buffer[i] === 0x0d || (buffer[i] === 0x0a && previous !== 0x0d)) lines++;
      }
    }
  } finally {
    await input.close();
  }
  return lines;
}
