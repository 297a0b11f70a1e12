import { fail, messageOf } from "../../errors.js";
import { type Chunks, inputOf, joined } from "../bytes.js";
import { type ByteInput, FETCHED_AT_ONCE, type FileEntry } from "../file-system.js";

/** A server that says nothing for this long is taken to be gone. */
export const LONGEST_SILENCE_MS = 60_000;

/** What is asked for past a part's end, to finish its last line. It doubles while that goes on. */
const FIRST_OVERRUN = 64 * 1024;
const MOST_BREAKS_IN_A_ROW = 3;

/** Reads a remote file by ranges. If a response breaks off, the next takes up where it stopped. */
export function rangedInput(
  file: FileEntry,
  offset: number,
  likelyEnd: number,
  request: (start: number, end: number) => Promise<Chunks>,
): ByteInput {
  async function* chunks() {
    let [position, overrun, breaks] = [offset, FIRST_OVERRUN, 0];
    for (; position < file.size; overrun *= 2) {
      const end = Math.min(file.size, Math.max(position, likelyEnd) + overrun);
      const response = await request(position, end);
      let cause = "the file has become shorter";
      try {
        for await (const chunk of response) {
          position += chunk.length;
          breaks = 0;
          yield chunk;
        }
      } catch (error) {
        cause = messageOf(error);
      }
      if (position < end && ++breaks === MOST_BREAKS_IN_A_ROW) {
        fail("file-error", `reading ${file.path} broke off at byte ${position}: ${cause}`);
      }
    }
  }
  if (file.size > FETCHED_AT_ONCE || likelyEnd < file.size) return inputOf(chunks());
  const fetched = joined(chunks());
  // A failure comes out of the first read, if there is one.
  fetched.catch(() => undefined);
  async function* whole() {
    yield await fetched;
  }
  return inputOf(whole());
}
