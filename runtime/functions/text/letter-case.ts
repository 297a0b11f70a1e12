/** As Java's `Character.toUpperCase`, which never makes two characters of one. */
export function upperCharacter(code: number): number {
  if (code < 0x80) return code >= 0x61 && code <= 0x7a ? code - 0x20 : code;
  const [upper, ...more] = String.fromCodePoint(code).toUpperCase();
  return more.length > 0 ? code : (upper.codePointAt(0) ?? code);
}

export function lowerCharacter(code: number): number {
  if (code < 0x80) return code >= 0x41 && code <= 0x5a ? code + 0x20 : code;
  return String.fromCodePoint(code).toLowerCase().codePointAt(0) ?? code;
}
