// The characters of a pattern: its flags, its escapes and its classes in brackets.
import { fail, quote } from "../../errors.js";
import { type CharacterSet, complement, escapedSet, type Folding } from "./characters.js";
import { namedSet, range, union } from "./characters.js";

const MAXIMUM_DEPTH = 250;

/** Spells out `\Q...\E`, so that nothing else has to know of it. */
function withoutQuoting(source: string): string {
  const escaped = (character: string) => `\\x{${character.codePointAt(0)?.toString(16)}}`;
  return source.replace(/\\Q(.*?)(?:\\E|$)|\\./gs, (whole, quoted?: string) =>
    quoted === undefined ? whole : Array.from(quoted, escaped).join(""),
  );
}

export class PatternReader {
  /** The letters of the flags in force. */
  flags = "";
  private readonly pattern: string;
  private at = 0;
  private depth = 0;

  constructor(private readonly source: string) {
    this.pattern = withoutQuoting(source);
  }

  malformed(reason: string): never {
    return fail("bad-pattern", `the regular expression ${quote(this.source)} ${reason}`);
  }

  /** Java may accept such a pattern, so no function may treat it as a malformed one. */
  private unsupported(reason: string): never {
    return fail("unsupported-pattern", `the regular expression ${quote(this.source)} ${reason}`);
  }

  has(flag: string): boolean {
    return this.flags.includes(flag);
  }

  get folding(): Folding {
    return !this.has("i") ? "none" : this.has("u") ? "unicode" : "ascii";
  }

  changeFlags(on: string, off = ""): void {
    if (on.includes("c")) this.unsupported("uses the flag c, which isn't supported");
    const implied = (letters: string) => letters.replace("U", "Uu");
    const flags = new Set(this.flags + implied(on));
    this.flags = [...flags].filter((flag) => !implied(off).includes(flag)).join("");
  }

  nested<T>(read: () => T): T {
    if (++this.depth > MAXIMUM_DEPTH) this.unsupported(`nests more than ${MAXIMUM_DEPTH} deep`);
    const result = read();
    this.depth--;
    return result;
  }

  /** The next UTF-16 unit that isn't a comment, or "" at the end. */
  peek(): string {
    if (this.has("x")) this.take(/(?:[ \t-\r]|#.*)*/y);
    return this.pattern.charAt(this.at);
  }

  accept(expected: string): boolean {
    this.peek();
    const found = this.pattern.startsWith(expected, this.at);
    if (found) this.at += expected.length;
    return found;
  }

  /** Reads what a sticky expression matches here. */
  take(expression: RegExp): RegExpExecArray | null {
    expression.lastIndex = this.at;
    const match = expression.exec(this.pattern);
    if (match) this.at = expression.lastIndex;
    return match;
  }

  /** One character, or an escape for one or for a set. */
  character(): number | CharacterSet {
    if (this.accept("\\")) return this.escape();
    return this.take(/./suy)?.[0].codePointAt(0) ?? this.malformed("has a [ that isn't closed");
  }

  private escape(): number | CharacterSet {
    const code = this.numericEscape();
    if (code !== undefined) return code;
    const letter = this.take(/./suy)?.[0] ?? this.malformed("ends in a backslash");
    if (!/[a-z\d]/i.test(letter)) return letter.codePointAt(0) ?? 0;
    const control = "tnrfae".indexOf(letter);
    if (control >= 0) return "\t\n\r\f\x07\x1b".charCodeAt(control);
    const lower = letter.toLowerCase();
    const set = lower === "p" ? this.property() : escapedSet(lower, this.has("U"));
    if (!set) return this.malformed(`has the unknown escape \\${letter}`);
    return letter === lower ? set : complement(set);
  }

  private numericEscape(): number | undefined {
    const octal = this.take(/0([0-3][0-7]{2}|[0-7]{1,2})/y);
    if (octal) return parseInt(octal[1], 8);
    const control = this.take(/c(.)/sy);
    if (control) return control[1].charCodeAt(0) ^ 0x40;
    const pair = this.take(/u([dD][89abAB]\p{AHex}{2})\\u([dD][c-fC-F]\p{AHex}{2})/uy);
    if (pair) {
      return String.fromCharCode(parseInt(pair[1], 16), parseInt(pair[2], 16)).codePointAt(0);
    }
    const hex = this.take(/x(\p{AHex}{2})|u(\p{AHex}{4})|x\{0*((?:10|\p{AHex}?)\p{AHex}{1,4})\}/uy);
    return hex ? parseInt(hex[1] ?? hex[2] ?? hex[3], 16) : undefined;
  }

  private property(): CharacterSet {
    const match = this.take(/\{([^}]+)\}|([^{])/y) ?? this.malformed("has a \\p without a name");
    const name = match[1] ?? match[2];
    const set = namedSet(name, this.has("U"));
    if (set) return set;
    const reason = `names the unknown class ${quote(name)}`;
    return /^(In|bl|java)/.test(name) ? this.unsupported(reason) : this.malformed(reason);
  }

  /** A class, from after its `[`. */
  characterClass(): CharacterSet {
    const set = this.nested(() => this.members(this.take(/\^/y) !== null));
    this.accept("]");
    return set;
  }

  /** As in Java 8, a `^` excludes the class's own members, but not those of classes inside it. */
  private members(negated: boolean): CharacterSet {
    const parts: { set: CharacterSet; included: boolean }[] = [];
    const startsFull = negated && this.peek() !== "[";
    const has = (code: number) => parts.findLast(({ set }) => set(code))?.included ?? startsFull;
    while (parts.length === 0 || this.peek() !== "]") {
      if (this.accept("[")) {
        parts.push({ set: this.characterClass(), included: true });
      } else if (this.accept("&&")) {
        if (this.peek() === "]" && parts.length > 0) break;
        const right = this.nested(() => this.members(false));
        return parts.length === 0 ? right : (code) => has(code) && right(code);
      } else {
        parts.push({ set: this.member(), included: !negated });
      }
    }
    return negated ? has : union(parts.map(({ set }) => set));
  }

  private member(): CharacterSet {
    const low = this.character();
    if (typeof low !== "number") return low;
    const high = this.peek() === "-" && this.take(/-(?![[\]])/y) ? this.character() : low;
    if (typeof high !== "number" || high < low) return this.malformed("has an impossible range");
    return range(low, high, this.folding);
  }
}
