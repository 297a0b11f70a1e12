import type { InputPlace, RowPosition } from "../errors.js";
import { chunksOf } from "./bytes.js";
import type { Locations } from "./locations.js";

/** The number of lines before the offset from which a task counted. */
export async function countLinesBefore(place: InputPlace | RowPosition, locations: Locations) {
  if (!("offset" in place) || place.offset === 0) return 0;
  const files = locations.filesAt(place.file);
  const file = await files.stat(place.file);
  if (!file) return 0;
  let [lines, previous] = [0, 0];
  for await (const chunk of chunksOf(await files.open(file, 0, place.offset), place.offset)) {
    for (let i = 0; i < chunk.length; previous = chunk[i++]) {
      if (chunk[i] === 0x0d || (chunk[i] === 0x0a && previous !== 0x0d)) lines++;
    }
  }
  return lines;
}
