// The arguments of the timed calls. A call's input has only the columns that it names.
import fs from "node:fs";
import path from "node:path";
import { randomSource, times } from "../../support/random.js";
import { home } from "../common.js";

function columnsFor(seed) {
  const { below, chance, pick, skewed } = randomSource(seed);
  const letters = (length) => times(length, () => pick("eeettaaooiinnsshrrdlcumwfgypbvk")).join("");
  const words = times(100_000, () => letters(3 + below(7)));
  const word = () => words[skewed(words.length)];
  const sentence = () => times(4 + below(5), word).join(" ");
  const millis = () => 1.6e12 + below(1e8) * 1000;
  const iso = () => new Date(millis()).toISOString();
  const money = () => below(100_000) / 100;
  const five = (row) => `{${times(5, (i) => `(${row(i)})`)}}`;
  const pairs = ["{(name: chararray, count: int)}", () => five(() => [word(), below(100)])];
  const item = () => `<item sku="${word()}"><price>${money()}</price></item>`;
  const order = () => `<order id="${below(1e6)}"><user>${word()}</user>${item()}${item()}</order>`;
  return {
    n: ["int", () => below(1000)],
    id: ["long", () => 5e9 + below(1e9)],
    x: ["double", money],
    y: ["double", money],
    word: ["chararray", word],
    line: ["chararray", sentence],
    accented: ["chararray", () => sentence().replaceAll("e", () => (chance(0.3) ? "é" : "e"))],
    digits: ["chararray", () => below(1e6)],
    url: ["chararray", () => `https://www.google.com/search?hl=en&q=${word()}+${word()}`],
    millis: ["long", millis],
    iso: ["chararray", iso],
    iso2: ["chararray", iso],
    day: ["chararray", () => iso().slice(0, 10).replaceAll("-", "")],
    stamp: ["chararray", () => iso().slice(0, 19).replace("T", " ")],
    logged: ["chararray", () => `${10 + below(18)}/Mar/2024:${iso().slice(11, 19)} +0100`],
    time: ["datetime", iso],
    time2: ["datetime", iso],
    pairs,
    pairs2: pairs,
    points: ["{(a: double, b: double)}", () => five(() => [money(), money()])],
    visits: ["{(moment: long)}", () => five((i) => 1.6e12 + i * 2e6 + below(1e6))],
    tags: [
      "map[chararray]",
      () => `[${["os", "lang", "ref", "zone"].map((k) => `${k}#${word()}`)}]`,
    ],
    json: [
      "chararray",
      () => JSON.stringify({ id: below(1e6), user: word(), total: money(), tags: [word()] }),
    ],
    xml: ["chararray", order],
    feed: [
      "chararray",
      () =>
        `<s:feed xmlns:s="urn:shop"><!-- ${word()} --><s:note><![CDATA[${word()}]]></s:note>${item()}</s:feed>`,
    ],
  };
}

/** The columns that an expression names, and a LOAD of them. The file is written on first use. */
export function inputFor(expression, { rows, seed }) {
  const columns = columnsFor(Number(seed));
  const named = new Set(expression.replace(/'[^']*'/g, "").match(/(?<![\w.])\w+\b(?![(])/g));
  const used = Object.keys(columns).filter((name) => named.has(name));
  const names = used.length > 0 ? used : ["n"];
  const file = path.join(home, `columns-${seed}-${rows}`, `${names.join("-")}.tsv`);
  if (!fs.existsSync(file)) {
    const line = () => `${names.map((name) => columns[name][1]()).join("\t")}\n`;
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(`${file}.partial`, "");
    for (let left = Number(rows); left > 0; left -= 10_000)
      fs.appendFileSync(`${file}.partial`, times(Math.min(left, 10_000), line).join(""));
    fs.renameSync(`${file}.partial`, file);
  }
  const schema = names.map((name) => `${name}: ${columns[name][0]}`).join(", ");
  return { names, load: `LOAD '${file}' AS (${schema})` };
}
