import * as fc from "fast-check";
import { expect, test } from "vitest";
import { plainDocument } from "../../runtime/functions/text/plain-xml.js";
import { text, xmlReader, xpathText, xpathTexts } from "../../runtime/index.js";
import { loading } from "../../runtime/running.js";

const some = (...choices) => fc.constantFrom(...choices);
const joined = (part, maxLength) => fc.array(part, { maxLength }).map((parts) => parts.join(""));

const name = some("a", "a", "b", "A", "a.b-1", "div", "text");
const words = joined(some("x", " ", "\n", "é😀", "&amp;", "&amp;lt;", ">", "/", "\u2028"), 3);
const attribute = fc
  .tuple(some(" ", "\n"), name, some("'", '"'), words)
  .map(([space, key, quote, value]) => `${space}${key}=${quote}${value}${quote}`);
const { element } = fc.letrec((tie) => ({
  element: fc
    .tuple(name, joined(attribute, 2), fc.option(joined(tie("content"), 4)))
    .map(([tag, rest, inner]) => `<${tag}${rest}${inner === null ? " />" : `>${inner}</${tag}>`}`),
  content: fc.oneof({ maxDepth: 3 }, words, tie("element"), tie("element")),
}));
const whole = fc.tuple(some("", '<?xml version="1.0"?>'), element).map((parts) => parts.join(""));
const damaged = fc
  .tuple(whole, fc.nat(), fc.nat(2), some("", ..."<>/&\"'= :\r\t\0", "]]>", "&#65;", "<!--c-->"))
  .map(([xml, place, count, added]) =>
    [...xml].toSpliced(place % (xml.length + 1), count, added).join(""),
  );
const step = fc.tuple(some("/", "//"), name).map((parts) => parts.join(""));
const path = fc
  .tuple(some("/", "//"), name, joined(step, 2), some("", "", "/text()", "//text()", "/@a", "//@b"))
  .map((parts) => parts.join(""));

test("plain paths in plain documents give what the XML libraries give", async () => {
  const reader = xmlReader();
  await Promise.all(loading);
  const answers = (xml, source, anyNamespace) => [
    xpathText(reader, text(xml), text(source), anyNamespace)?.toString(),
    xpathTexts(reader, text(xml), text(source), anyNamespace)?.map((one) => one?.value.toString()),
  ];
  let plain = 0;
  const agree = (xml, source, anyNamespace) => {
    if (!plainDocument(xml)) return;
    plain++;
    // Brackets change nothing, but only the libraries know them.
    expect(answers(xml, source, anyNamespace)).toEqual(answers(xml, `(${source})`, anyNamespace));
  };
  await fc.assert(fc.property(fc.oneof(whole, damaged), path, fc.boolean(), agree), {
    numRuns: 2000,
  });
  expect(plain).toBeGreaterThan(100);
});
