// The benchmark's inputs: how each is written, and how DuckDB reads it. The same seed and scale give the
// same bytes. All of the data is invented.
import fs from "node:fs";
import path from "node:path";
import zlib from "node:zlib";
import { randomSource, times } from "../support/random.js";

const REFUND_COLUMNS = "id BIGINT, reason VARCHAR, refunded DOUBLE";

/** Explicit types and no sniffing, which is DuckDB's fastest way. */
const TABLES = {
  text: ["text.txt", "line VARCHAR"],
  access: ["access.log", "line VARCHAR"],
  users: [
    "users.csv",
    "user VARCHAR, name VARCHAR, age INTEGER, city VARCHAR, country VARCHAR",
    ",",
  ],
  events: [
    "events.tsv",
    "id BIGINT, user VARCHAR, time VARCHAR, action VARCHAR, city VARCHAR, page VARCHAR, quantity INTEGER, amount DOUBLE",
  ],
  refunds: ["refunds.tsv", REFUND_COLUMNS],
  compressed: ["refunds-gz/*", REFUND_COLUMNS],
  small: ["small/*", REFUND_COLUMNS],
  views: [
    "views.tsv",
    "user VARCHAR, seconds INTEGER, term VARCHAR, url VARCHAR, info VARCHAR, links VARCHAR",
  ],
  wide: ["wide.tsv", times(40, (i) => `c${i} INTEGER`).join(", ")],
  reviews: ["reviews.csv", "id INTEGER, city VARCHAR, text VARCHAR, stars INTEGER", ",", '"'],
  orders: [
    "orders.jsonl",
    "id INTEGER, user VARCHAR, city VARCHAR, quantity INTEGER, total DOUBLE",
  ],
};

/** SQL that makes a view of each table that a query names. */
export function viewsFor(query) {
  const view = ([name, [file, types, delimiter = "\\t", quote = ""]]) => {
    const columns = `columns = {${types.replace(/(\w+) (\w+)/g, `"$1": '$2'`)}}`;
    const reader = file.endsWith(".jsonl")
      ? `read_json('${file}', format = 'newline_delimited', ${columns})`
      : `read_csv('${file}', auto_detect = false, header = false, delim = '${delimiter}', quote = '${quote}', escape = '${quote}', ${columns})`;
    return `CREATE VIEW ${name} AS FROM ${reader};`;
  };
  return Object.entries(TABLES)
    .filter(([name]) => new RegExp(`(FROM|JOIN) ${name}\\b`).test(query))
    .map(view)
    .join("\n");
}

export function writeInputs(folder, { scale, seed }) {
  const { below, chance, skewed, pick } = randomSource(seed);
  const write = (name, count, line) => {
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, "");
    for (let done = 0; done < count; done += 10_000) {
      const block = times(
        Math.ceil(Math.min(10_000, count - done)),
        (i) => `${line(done + i)}\n`,
      ).join("");
      fs.appendFileSync(file, name.endsWith(".gz") ? zlib.gzipSync(block) : block);
    }
  };
  const word = (length, letters = "eeettaaooiinnsshrrdlcumwfgypbvk") =>
    times(length, () => pick(letters)).join("");
  const accented = (text) => (chance(0.02) ? text + pick("éüñж") : text);
  const title = (text) => text[0].toUpperCase() + text.slice(1);
  const two = (number) => String(number).padStart(2, "0");
  const words = times(200_000, (i) => accented(word(2 + below(3) + Math.floor(Math.log10(i + 1)))));
  const foreign = times(50_000, () =>
    word(4 + below(8), pick(["абвгдежзиклмнопрст", "aeéèçñöåøl", "日本語東京大学山川"])),
  );
  const cities = ["Bhuwaneshwar", ...times(399, () => accented(title(word(5 + below(7)))))];
  const countries = times(60, () => word(2).toUpperCase());
  const months = [
    "Jan",
    "Feb",
    "Mar",
    "Apr",
    "May",
    "Jun",
    "Jul",
    "Aug",
    "Sep",
    "Oct",
    "Nov",
    "Dec",
  ];
  const [users, events] = [Math.ceil(500_000 * scale), Math.ceil(5_000_000 * scale)];
  const clock = () => `${two(below(24))}:${two(below(60))}:${two(below(60))}`;
  const money = (most) => (below(most * 100) / 100).toFixed(2);
  const user = (i = below(users)) => `u${(Math.imul(i + 1, 2654435761) >>> 0).toString(36)}`;
  const city = () => cities[skewed(400)];
  const page = () => `/${words[skewed(300)]}/${words[skewed(20_000)]}`;
  const sentence = () => times(4 + below(16), () => words[skewed(words.length)]).join(" ");
  const refund = (i) =>
    [5e9 + ((i * 1_000_003) % events), words[skewed(50)], money(100)].join("\t");

  write("text.txt", 3e6 * scale, sentence);
  write("users.csv", users, (i) =>
    [user(i), title(pick(words)), 18 + below(60), city(), pick(countries)].join(),
  );
  write("events.tsv", events, (i) => {
    const time = `2024-${two(1 + below(12))}-${two(1 + below(28))}T${clock()}`;
    const action = pick(["view", "view", "view", "click", "click", "cart", "buy"]);
    return [
      5e9 + i,
      user(),
      time,
      action,
      city(),
      page(),
      1 + below(9),
      chance(0.03) ? "" : money(500),
    ].join("\t");
  });
  write("refunds.tsv", events / 3, refund);
  for (const part of [0, 1, 2, 3]) write(`refunds-gz/part-${part}.gz`, events / 4, refund);
  for (let part = 0; part < Math.min(10_000, 10_000 * scale); part++)
    write(`small/part-${part}`, 50, refund);
  write("access.log", 2e6 * scale, () => {
    const time = `${two(1 + below(28))}/${pick(months)}/2024:${clock()} +0000`;
    const request = `${pick(["GET", "GET", "GET", "POST"])} ${page()} HTTP/1.1`;
    return `192.0.2.${below(255)} - ${user()} [${time}] "${request}" ${pick([200, 200, 200, 304, 404, 500])} ${below(50_000)}`;
  });
  write("orders.jsonl", 2e6 * scale, (id) =>
    JSON.stringify({
      id,
      user: user(),
      city: city(),
      quantity: 1 + below(9),
      total: Number(money(500)),
    }),
  );
  write("views.tsv", 1.5e6 * scale, () => {
    const url = `https://www.example.com/catalogue/seasonal-offers${page()}?campaign=${words[skewed(20)]}`;
    const info = `[lang#${pick(countries)},${chance(0.9) ? `os#${words[skewed(12)]},` : ""}width#${below(4000)},ref#${pick(words)}]`;
    const links = `{${times(1 + below(6), () => `(${words[skewed(20_000)]},${below(100)})`)}}`;
    return [user(), below(600), foreign[skewed(foreign.length)], url, info, links].join("\t");
  });
  write("wide.tsv", 1e6 * scale, () => times(40, () => below(1000)).join("\t"));
  write(
    "reviews.csv",
    2e6 * scale,
    (id) =>
      `${id},${city()},"${sentence()}, ${chance(0.1) ? '""so"" ' : ""}${pick(words)}",${1 + below(5)}`,
  );
}
