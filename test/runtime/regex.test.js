import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { extractGroups, matches, pattern, patternOrProblem } from "../../runtime/index.ts";
import { replace, split, text } from "../../runtime/index.ts";

const compiled = (source) => pattern(text(source));
const strings = (tuple) => tuple && tuple.map((field) => field && field.value.toString());
const groups = (source, input) => strings(extractGroups(text(input), compiled(source), true));
const marked = (source, input) => replace(text(input), compiled(source), text("<$0>")).toString();

describe("matches as Java 8 does", () => {
  test.each([
    ["a(?i)b|c", "aB Ab C", "<aB> Ab <C>"],
    ["(?i)é", "éÉ", "<é>É"],
    ["(?iu)[à-ü]", "éÉ", "<é><É>"],
    ["(?i)(a)\\1", "aA ab", "<aA> ab"],
    ["(x)?a\\1", "a xax", "a <xax>"],
    ["a*+a|(?>b|bc)d", "aa bcd bd", "aa bcd <bd>"],
    ["[a-z&&[^aeiou]]+", "pig", "<p>i<g>"],
    ["[^a[b]]", "abc", "a<b><c>"],
    ["[]\\w-@]+", "a]-@ b", "<a]-@> <b>"],
    ["\\Qa.\\E+", "a.. ab", "<a..> ab"],
    ["(?x) a b # note", "ab a b", "<ab> a b"],
    ["\\x61\\056\\u0062\\x{1F600}\\uD83D\\uDE00", "a.b😀😀", "<a.b😀😀>"],
    [".{2}", "é😀日", "<é😀>日"],
    [".+", "a\rb\u0085c\u2028d", "<a>\r<b>\u0085<c>\u2028<d>"],
    ["$", "a\r\n", "a<>\r\n<>"],
    ["\\w+$", "ab\u0085", "<ab>\u0085"],
    ["(?m)\\S+$", "a b\u2028c d\r\n", "a <b>\u2028c <d>\r\n"],
    ["(?iu)k+", "kK\u212a", "<kK\u212a>"],
    ["(?m)^", "a\r\nb\n", "<>a\r\n<>b\n"],
    ["\\R", "a\r\nb", "a<\r\n>b"],
    ["\\b", "né x", "<>né<> <>x<>"],
    ["\\Ga", "aaba", "<a><a>ba"],
    ["(?<=é|ab)c", "éc abc bc", "é<c> ab<c> bc"],
    ["\\p{Punct}|\\p{IsGreek}|\\p{InHiragana}|\\p{Lu}", "!Ωあ É…", "<!><Ω><あ> <É>…"],
    ["\\w+|(?U)\\d", "né٣", "<n>é<٣>"],
  ])("%s in %j", (source, input, expected) => {
    expect(marked(source, input)).toBe(expected);
  });

  test("a group keeps its value through later rounds of a loop", () => {
    expect(groups("(?:(a)|(b))*", "ab")).toEqual(["a", "b"]);
  });

  test("a loop ends with a round that matches nothing", () => {
    expect(groups("(a|b*)*", "ab")).toEqual([""]);
  });

  test("a group of a failed alternative is null", () => {
    expect(groups("(a)x|a(y)", "ay")).toEqual([null, "y"]);
  });
});

test("agrees with JavaScript where the two languages mean the same", async () => {
  const quantifier = fc.constantFrom("", "", "*", "+", "?", "*?", "+?", "{2}", "{1,3}", "{1,2}?");
  const atom = fc.constantFrom("a", "b", "é", " ", ".", "\\S", "\\d", "[^a]", "[a-c]");
  const repeated = fc.tuple(atom, quantifier).map((parts) => parts.join(""));
  const sequence = (part) =>
    fc.array(part, { minLength: 1, maxLength: 3 }).map((all) => all.join(""));
  const inner = sequence(repeated);
  const group = fc
    .tuple(fc.constantFrom("(", "(?:", "(?=", "(?!"), inner, inner)
    .map(([open, left, right]) => `${open}${left}|${right})`);
  const input = fc.string({ unit: fc.constantFrom(..."aabc 1é日\n"), maxLength: 12 });
  const agrees = fc.property(sequence(fc.oneof(repeated, group)), input, (source, value) => {
    const whole = new RegExp(`^(?:${source})$`, "u").exec(value);
    expect(matches(text(value), compiled(source))).toBe(whole !== null);
    expect(groups(source, value)).toEqual(whole && whole.slice(1).map((part) => part ?? null));
    expect(marked(source, value)).toBe(value.replace(new RegExp(source, "gu"), "<$&>"));
  });
  await fc.assert(agrees, { seed: 1, numRuns: 1000 });
});

test("agrees with JavaScript on runs, literals, groups and anchors in a row", async () => {
  const set = fc.constantFrom(..."\\w \\d \\s \\S \\W . [^@] [ab] [a-cé] a @".split(" "));
  const quantifier = fc.constantFrom("+", "+", "*", "*", "", "?", "{2}", "{2,}", "{1,3}", "+?");
  const literal = fc.constantFrom("@", " ", "a", "ab", "a@ab", "ab ab", "é", "aéé", "日日");
  const part = fc.oneof(
    literal,
    fc.tuple(set, quantifier).map((parts) => parts.join("")),
  );
  const sequence = (item, maxLength) =>
    fc.array(item, { minLength: 1, maxLength }).map((all) => all.join(""));
  const group = sequence(part, 2).map((body) => `(${body})`);
  const body = sequence(
    fc.oneof(
      part,
      part,
      group,
      group.map((inner) => `(${inner})`),
    ),
    4,
  );
  const anchored = fc
    .tuple(fc.constantFrom("", "", "^"), body, fc.constantFrom("", "", "$"))
    .map((parts) => parts.join(""));
  const input = fc.string({ unit: fc.oneof(literal, fc.constantFrom(..."abc1 ")), maxLength: 8 });
  const agrees = fc.property(anchored, fc.array(input, { minLength: 8 }), (source, values) => {
    for (const value of values) {
      const whole = new RegExp(`^(?:${source})$`, "u").exec(value);
      const first = new RegExp(source, "u").exec(value);
      expect(matches(text(value), compiled(source))).toBe(whole !== null);
      expect(groups(source, value)).toEqual(whole && whole.slice(1));
      expect(strings(extractGroups(text(value), compiled(source), false))).toEqual(
        first && first.slice(1),
      );
      expect(marked(source, value)).toBe(value.replace(new RegExp(source, "gu"), "<$&>"));
    }
  });
  await fc.assert(agrees, { seed: 1, numRuns: 500 });
});

test("looks at no byte outside its view", () => {
  const around = text("aaaaaaaa");
  const view = around.slice(around.start + 2, around.start + 5);
  expect(matches(view, compiled("(?<!a)a{3}(?!a)"))).toBe(true);
  expect(matches(view, compiled("aaaa"))).toBe(false);
  expect(replace(view, compiled("\\S+"), text("[$0]")).toString()).toBe("[aaa]");
});

test("takes texts that would overflow Java's stack, and doesn't rescan a run that failed", () => {
  const long = "ab".repeat(100_000);
  expect(matches(text(long), compiled("(a|b)*"))).toBe(true);
  expect(marked("(\\w+)@", long)).toBe(long);
});

test("a loop that can divide a text in many ways doesn't try them all", () => {
  expect(matches(text(`${"word ".repeat(60)}!`), compiled("(\\w+ ?)*"))).toBe(false);
  expect(marked("(a|aa)+b", `${"a".repeat(200)} aab`)).toBe(`${"a".repeat(200)} <aab>`);
});

test.each([
  ["(a", "has a ( that isn't closed"],
  ["a)", "has a ) that closes nothing"],
  ["[a", "has a [ that isn't closed"],
  ["*a", "has a * with nothing to repeat"],
  ["a{2,1}", "has the impossible count {2,1}"],
  ["[z-a]", "has an impossible range"],
  ["\\y", "has the unknown escape \\y"],
  ["\\p{Nope}", 'names the unknown class "Nope"'],
])("refuses %s", (source, reason) => {
  expect(() => compiled(source)).toThrow(reason);
  expect(split(text("a"), patternOrProblem(text(source)), 0)).toBeNull();
});

test.each(["\\p{InOgham}", "(?c)a", `${"(".repeat(300)}${")".repeat(300)}`])(
  "what only Java can match fails even where a malformed pattern gives null (%#)",
  (source) => {
    expect(() => patternOrProblem(text(source))).toThrow(
      expect.objectContaining({ code: "unsupported-pattern" }),
    );
  },
);
