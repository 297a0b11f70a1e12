// Makes random scripts whose rows don't depend on the order in which an engine does things.
import { times } from "./random.js";

const WORDS = [
  "ash",
  "elm",
  "",
  "fir tree",
  "émile",
  "a much longer key than fits inline",
  "日本",
  "7",
];

export function randomFiles({ below, chance, pick, skewed }) {
  const orNull = (value) => (chance(0.08) ? "" : value);
  const row = (id) => {
    const bag = `{${times(below(3), () => `(${below(4)})`)}}`;
    const big = chance(0.05) ? `900719925474099${below(10)}` : below(50) - 10;
    return [
      id,
      skewed(40),
      pick(WORDS),
      big,
      (below(400) - 100) / 4,
      pick(["1", "02", "x"]),
      bag,
      `[a#${below(5)},b#z]`,
    ]
      .map((value, i) => (i === 0 ? value : orNull(value)))
      .join("\t");
  };
  return {
    "big.tsv": `${times(2500, row).join("\n")}\n`,
    "small.tsv": `${times(12, row).join("\n")}\n`,
  };
}

const SCHEMA = "id:int, k:int, s:chararray, l:long, d:double, u, b:{(n:int)}, m:map[int]";
const SCALARS = ["int", "long", "double", "chararray"];

class Generator {
  statements = [];
  relations = [];
  names = 0;

  constructor(random) {
    Object.assign(this, random);
  }

  add(text, fields, isSmall = false) {
    const name = `r${this.names++}`;
    this.statements.push(`${name} = ${text};`);
    this.relations.push({ name, fields, isSmall });
    return this.relations.at(-1);
  }

  /** Recent relations are likelier, which makes chains as well as branches. */
  input() {
    return this.relations.at(-1 - this.skewed(this.relations.length));
  }

  value(type, fields, depth = 2) {
    const { pick, chance, below } = this;
    const own = fields.filter((field) => field.type === type);
    const part = (wanted = type) => this.value(wanted, fields, depth - 1);
    if (depth <= 0 || chance(0.4)) {
      if (own.length > 0 && chance(0.8)) return pick(own).name;
      if (chance(0.1)) return `(${type})null`;
      return {
        int: `${below(5)}`,
        long: `${below(5)}L`,
        double: `${below(5)}.5`,
        chararray: `'${pick(WORDS)}'`,
      }[type];
    }
    const forms = {
      int: [
        () => `(${part()} ${pick("+-*/%")} ${part()})`,
        () => `(int)${part("long")}`,
        () => `INDEXOF(${part("chararray")}, 'e')`,
      ],
      long: [
        () => `(${part()} ${pick("+-*/%")} ${part("int")})`,
        () => `SIZE(${part("chararray")})`,
      ],
      double: [() => `(${part()} ${pick("+-")} ${part("int")} % 64)`, () => `-(0.0 + ${part()})`],
      chararray: [
        () => `CONCAT(${part()}, ${part()})`,
        () => `(chararray)${part("int")}`,
        () => `UPPER(${part()})`,
      ],
    }[type];
    const condition = () => this.condition(fields, depth - 1);
    return pick([
      ...forms,
      () => `(${condition()} ? ${part()} : ${part()})`,
      () => `(CASE ${part("int")} WHEN 1 THEN ${part()} WHEN 2 THEN ${part()} END)`,
    ])();
  }

  condition(fields, depth = 2) {
    const { pick } = this;
    const type = pick(SCALARS);
    const value = () => this.value(type, fields, depth - 1);
    const inner = () => this.condition(fields, depth - 1);
    const simple = [
      () => `${value()} ${pick(["==", "!=", "!=", "<", ">=", "<="])} ${value()}`,
      () => `${value()} IS ${pick(["", "NOT ", "NOT "])}NULL`,
      () => `${value()} IN (${times(1 + this.below(7), () => this.value(type, [], 0))})`,
    ];
    const compound = [
      () => `(${inner()} ${pick(["AND", "OR", "OR"])} ${inner()})`,
      () => `NOT (${inner()})`,
    ];
    return pick(depth > 0 ? [...simple, ...compound] : simple)();
  }

  /** Gives each value a new name. */
  generate(head, values, isSmall, tail = "") {
    const fields = values.map(({ type }) => ({ name: `f${this.names++}`, type }));
    return this.add(
      `${head} GENERATE ${values.map(({ text }, i) => `${text} AS ${fields[i].name}`).join(", ")}${tail}`,
      fields,
      isSmall,
    );
  }

  values(fields, types = times(2 + this.below(3), () => this.pick(SCALARS))) {
    return types.map((type) => ({ type, text: this.value(type, fields) }));
  }

  load(file, isSmall) {
    const typed = this.chance(0.8);
    const { name } = this.add(`LOAD '${file}'${typed ? ` AS (${SCHEMA})` : ""}`, []);
    this.relations.pop();
    const columns = [
      ["(int)$0", "int"],
      ["(int)$1", "int"],
      ["(chararray)$2", "chararray"],
      ["(long)$3", "long"],
      ["(double)$4", "double"],
      ["$5 + 1", "int"],
      ["(int)$7#'a'", "int"],
    ];
    if (typed && this.chance(0.3))
      columns.push([this.pick(["FLATTEN(b)", "(int)SUM(b.n)"]), "int"]);
    return this.generate(
      `FOREACH ${name}`,
      columns.map(([text, type]) => ({ text, type })),
      isSmall,
    );
  }

  aggregates(bag, fields) {
    const { name, type } = this.pick(fields);
    const total =
      type === "chararray" ? [] : [[`SUM(${bag}.${name})`, type === "double" ? type : "long"]];
    const [text, result] = this.pick([
      [`COUNT(${bag}.${name})`, "long"],
      [`COUNT_STAR(${bag})`, "long"],
      [`MIN(${bag}.${name})`, type],
      [`MAX(${bag}.${name})`, type],
      ...total,
    ]);
    return { text, type: result };
  }

  group() {
    const { pick, chance } = this;
    const inputs = [...new Set(times(pick([1, 1, 2]), () => this.input()))];
    const types = times(pick([0, 1, 1, 2]), () => pick(SCALARS));
    const keyed = ({ name, fields }) =>
      types.length
        ? `${name} BY (${this.values(fields, types).map(({ text }) => text)})`
        : `${name} ALL`;
    const grouped = this.add(`COGROUP ${inputs.map(keyed).join(", ")}`, []);
    this.relations.pop();
    const { name, fields } = pick(inputs);
    const one = pick(fields);
    const block = `kept = FILTER ${name} BY ${this.condition(fields)};
      once = DISTINCT ${pick([name, "kept"])}.${one.name};
      sorted = ORDER ${pick([name, "kept"])} BY ${fields.map((field) => field.name + pick(["", " DESC"]))};
      top = LIMIT sorted ${pick([1, 2, 30])};`;
    const values = [
      ...types.map((type, i) => ({ type, text: types.length > 1 ? `group.$${i}` : "group" })),
      ...inputs.map((input) => this.aggregates(input.name, input.fields)),
      ...(chance(0.5) ? [this.aggregates("kept", fields)] : []),
      ...(chance(0.4) ? [this.aggregates("once", [one])] : []),
      ...(chance(0.3)
        ? [{ type: one.type, text: `FLATTEN(${pick(["top", "top", "kept"])}.${one.name})` }]
        : []),
    ];
    this.generate(`FOREACH ${grouped.name} { ${block}`, values, false, "; }");
  }

  cube() {
    const { pick, chance } = this;
    const input = this.input();
    const { name, fields } = this.generate(
      `FOREACH ${input.name}`,
      this.values(
        input.fields,
        times(4, () => pick(SCALARS)),
      ),
    );
    const dimensions = fields.slice(0, pick([1, 2, 2, 3]));
    const names = dimensions.map((field) => field.name);
    const clauses = names.length > 1 && chance(0.3) ? [names.slice(0, 1), names.slice(1)] : [names];
    const by = clauses.map((clause) => `${pick(["CUBE", "ROLLUP"])}(${clause})`);
    const cubed = this.add(`CUBE ${name} BY ${by}`, []);
    this.relations.pop();
    const one = pick(fields);
    const block = `kept = FILTER cube BY ${this.condition(pick([fields, fields.slice(3)]))};
      once = DISTINCT cube.${one.name};`;
    const values = [
      ...dimensions.map(({ type }, i) => ({
        type,
        text: names.length > 1 ? `group.$${i}` : "group",
      })),
      ...times(2, () => this.aggregates("cube", fields)),
      ...(chance(0.4) ? [this.aggregates("kept", fields)] : []),
      ...(chance(0.3) ? [this.aggregates("once", [one])] : []),
    ];
    this.generate(`FOREACH ${cubed.name} { ${block}`, values, false, "; }");
  }

  join() {
    const { pick } = this;
    const other = this.input();
    const small = this.generate(
      `FOREACH ${this.relations[0].name}`,
      this.values(this.relations[0].fields),
      true,
    );
    // One side has each key once, or is small, so that rows don't multiply from join to join.
    const type = pick(SCALARS);
    const source = this.input();
    const keys = this.generate(`FOREACH ${source.name}`, this.values(source.fields, [type]));
    const unique = this.chance(0.5) ? small : this.add(`DISTINCT ${keys.name}`, keys.fields);
    const sides = [
      `${other.name} BY ${this.value(type, other.fields)}`,
      `${unique.name} BY ${unique === small ? this.value(type, small.fields) : keys.fields[0].name}`,
    ];
    if (this.chance(0.5)) sides.reverse();
    const isCross = unique === small && other.isSmall;
    this.add(
      isCross
        ? `CROSS ${other.name}, ${small.name}`
        : `JOIN ${sides[0]} ${pick(["", "LEFT", "RIGHT", "FULL"])}, ${sides[1]}`,
      [...other.fields, ...unique.fields],
    );
  }

  step() {
    const { pick } = this;
    const { name, fields, isSmall } = this.input();
    const byAll = () => fields.map((field) => field.name + pick(["", " DESC"]));
    pick([
      () => this.add(`FILTER ${name} BY ${this.condition(fields)}`, fields, isSmall),
      () => this.generate(`FOREACH ${name}`, this.values(fields), isSmall),
      () => this.add(`DISTINCT ${name}`, fields, isSmall),
      () => this.add(`LIMIT (ORDER ${name} BY ${byAll()}) ${pick([0, 3, 700])}`, fields),
      () => {
        const ranked = `(RANK ${name} BY ${pick(fields).name} ${pick(["", "DESC", "DENSE"])})`;
        this.generate(`FOREACH ${ranked}`, [{ text: "$0", type: "long" }, ...this.values(fields)]);
      },
      () => {
        const types = times(3, () => pick(SCALARS));
        const parts = times(2, () => this.input()).map((part) =>
          this.generate(`FOREACH ${part.name}`, this.values(part.fields, types)),
        );
        this.add(`UNION ${parts.map((part) => part.name)}`, parts[0].fields);
      },
      () => {
        const total = this.generate(`FOREACH (GROUP ${name} ALL)`, [this.aggregates(name, fields)]);
        const [{ name: field, type }] = total.fields;
        this.add(`FILTER ${name} BY ${this.value(type, fields)} <= ${total.name}.${field}`, fields);
      },
      () => this.group(),
      () => this.group(),
      () => this.cube(),
      () => this.join(),
    ])();
  }
}

/** A script that stores into `out0`, `out1` and so on. */
export function randomScript(random) {
  const generator = new Generator(random);
  generator.load("small.tsv", true);
  generator.load("big.tsv", false);
  for (let steps = 2 + random.below(5); steps > 0; steps--) generator.step();
  const stored = [generator.relations.at(-1), generator.input()];
  const stores = stored.map(({ name }, i) => `STORE ${name} INTO 'out${i}';`);
  return {
    script: [...generator.statements, ...stores].join("\n"),
    outputs: stored.map((_, i) => `out${i}`),
  };
}
