import { characterLength } from "../../values/text.js";

/** The character that starts at an offset of valid UTF-8. */
export function codePointAt(bytes: Buffer, at: number): number {
  if (bytes[at] < 0x80) return bytes[at];
  const length = characterLength(bytes[at]);
  let code = bytes[at] & (0x7f >> length);
  for (let i = 1; i < length; i++) code = (code << 6) | (bytes[at + i] & 0x3f);
  return code;
}

/** The offset of the character that ends at an offset. */
export function previousCharacter(bytes: Buffer, at: number): number {
  do at--;
  while ((bytes[at] & 0xc0) === 0x80);
  return at;
}
