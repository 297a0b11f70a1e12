// Every message of the compiler. The codes are stable: programs match on them.

export interface Message {
  readonly message: string;
  /** Shown beside the marker. */
  readonly label?: string;
  /** A fact that helps, such as the schema in force. */
  readonly note?: string;
  /** What to do. */
  readonly hint?: string;
}

const didYouMean = (name?: string) => name && `did you mean \`${name}\`?`;

export const MESSAGES = {
  // Reading and preprocessing
  "unreadable-file": (path: string, reason: string, near?: string) => ({
    message: `can't read ${path}: ${reason}`,
    hint: didYouMean(near),
  }),
  "not-text": (path: string) => ({
    message: `${path} isn't UTF-8 text`,
    hint: "save it as UTF-8; Windows tools call UTF-16 Unicode",
  }),
  "limit-exceeded": (what: string, limit: string) => ({
    message: `${what} is past the limit of ${limit}`,
  }),
  "bad-directive": (form: string) => ({
    message: "this line can't be read",
    hint: `write \`${form}\``,
  }),
  "undefined-parameter": (name: string, near?: string) => ({
    message: `the parameter \`${name}\` has no value`,
    label: didYouMean(near),
    hint: `pass \`-p ${name}=VALUE\`, or add a \`%default\` above its first use. A plain dollar sign is written \\$`,
  }),
  "unused-parameter": (name: string, near: string) => ({
    message: `the script doesn't use the parameter \`${name}\``,
    hint: didYouMean(near),
  }),
  "semicolon-in-parameter": (name: string, value: string) => ({
    message: `the value of \`${name}\` is \`${value}\`, with the semicolon`,
    hint: "remove it: a `%default` or `%declare` line needs none",
  }),
  "parameter-needed-now": (name: string) => ({
    message: `the parameter \`${name}\` stands for syntax here, so its value is needed at compile time`,
    hint: `pass \`-p ${name}=VALUE\`. If it is a number, \`--declare ${name}=int\` (or long, or double) leaves it open`,
  }),
  "command-needed-now": (name: string) => ({
    message: `\`${name}\` stands for syntax here, but comes from a command, which runs only with the module`,
    hint: `make it a \`%default\` and pass \`-p ${name}=VALUE\`. If it is a number, pass \`--declare ${name}=int\``,
  }),
  "command-failed": (reason: string) => ({ message: reason }),
  "unknown-macro": (name: string, near?: string, isFunction = false) => ({
    message: `there is no macro named \`${name}\``,
    label: didYouMean(near),
    hint: isFunction
      ? `${name} is a function, so call it in \`FOREACH rows GENERATE ${name}(...)\`. To aggregate all rows, first \`GROUP rows ALL\``
      : "DEFINE or IMPORT it above this line",
  }),
  "duplicate-macro": (name: string) => ({ message: `the macro \`${name}\` is already defined` }),
  "macro-mismatch": (name: string, what: string, wanted: number, given: number) => ({
    message: `the macro \`${name}\` has ${wanted} ${what}${wanted === 1 ? "" : "s"}, not ${given}`,
  }),
  "macro-result-unset": (name: string, result: string) => ({
    message: `the macro \`${name}\` never assigns its result \`${result}\``,
    hint: `write \`$${result} = ...;\` in its body`,
  }),
  recursion: (name: string) => ({ message: `\`${name}\` calls itself, which would never end` }),

  // Syntax
  syntax: (expected: string, found: string, hint?: string) => ({
    message: `expected ${expected}, but found ${found}`,
    hint,
  }),
  "unexpected-character": (character: string, hint?: string) => ({
    message: `${character} has no meaning in Pig Latin`,
    hint,
  }),
  unclosed: (what: string, closer: string) => ({
    message: `this ${what} is never closed`,
    hint: `end it with ${closer}`,
  }),
  "missing-semicolon": () => ({ message: "this statement doesn't end", label: "add `;` here" }),
  "single-equals": () => ({
    message: "`=` names a relation, and doesn't compare",
    label: "write `==`",
  }),
  "double-quotes": (text: string) => ({
    message: "strings take single quotes",
    label: `write '${text}'`,
  }),
  "unknown-escape": (escape: string) => ({
    message: `\`${escape}\` is not an escape that strings have`,
    label: `for a backslash, as a regular expression needs, write \`\\${escape}\``,
  }),
  "unknown-operator": (word: string, near?: string, hint?: string) => ({
    message: `\`${word}\` is not an operator of Pig Latin`,
    label: didYouMean(near),
    hint,
  }),
  "unknown-type": (word: string, near?: string) => ({
    message: `\`${word}\` is not a type`,
    label: didYouMean(near),
    note: "the types are int, long, float, double, biginteger, bigdecimal, boolean, datetime, chararray, bytearray, tuple, bag and map",
  }),
  "number-out-of-range": (digits: string, type: string, suffix: string) => ({
    message: `${digits} is too large for ${type}`,
    label: `write ${digits}${suffix}`,
  }),
  unsupported: (what: string, hint?: string) => ({ message: `pigc doesn't support ${what}`, hint }),

  // Names
  "unknown-relation": (name: string, near?: string) => ({
    message: `there is no relation named \`${name}\``,
    label: didYouMean(near),
    hint: near ? undefined : "a relation must be defined above its use",
  }),
  "relation-case": (written: string, actual: string) => ({
    message: `there is no relation named \`${written}\`, so \`${actual}\` is used`,
    hint: "Apache Pig would reject this: its names are case-sensitive",
  }),
  "unknown-field": (owner: string, name: string, fields: string, near?: string, hint?: string) => ({
    message: `${owner} has no field named \`${name}\``,
    label: didYouMean(near),
    note: `${owner} has the fields (${fields})`,
    hint,
  }),
  "no-schema": (owner: string, name: string) => ({
    message: `${owner} has no schema, so it has no field named \`${name}\``,
    hint: "use a position such as $0, or name the fields with AS",
  }),
  "ambiguous-field": (name: string, choices: readonly string[]) => ({
    message: `\`${name}\` could mean more than one field`,
    label: `write ${choices.map((choice) => `\`${choice}\``).join(" or ")}`,
  }),
  "position-out-of-range": (owner: string, position: number, fields: string) => ({
    message: `${owner} has no field $${position}`,
    note: `${owner} has the fields (${fields}), counted from $0`,
  }),
  "backward-range": () => ({ message: "this range ends before it starts" }),
  "duplicate-field": (name: string) => ({
    message: `two fields are named \`${name}\``,
    hint: "give one another name with AS",
  }),
  "duplicate-input": (operator: string, name: string) => ({
    message: `${operator} has \`${name}\` twice, so its fields couldn't be told apart`,
    hint: `make a copy first: \`copy = FOREACH ${name} GENERATE *;\``,
  }),
  "relation-as-value": (name: string) => ({
    message: `\`${name}\` is a relation, and not a field here`,
    hint: `to aggregate it, GROUP it first. To use a relation of one row as a value, write \`${name}.field\``,
  }),
  "dot-after-join": (relation: string, name: string, meant: string) => ({
    message: `\`${relation}.${name}\` reads the whole relation \`${relation}\` as one value, which fails if it has more than one row`,
    label: didYouMean(meant),
  }),
  "unknown-function": (
    kind: string,
    name: string,
    near?: string,
    isRegistered = false,
    instead?: string,
  ) => ({
    message: `there is no ${kind} named \`${name}\``,
    label: didYouMean(near),
    hint:
      instead || isRegistered || (near && !name.includes("."))
        ? instead
        : `pigc runs no Java. Bind the class to TypeScript with \`--bind ${name}=./udfs.ts#NAME\`, or let \`pigc stubs\` write a skeleton and its binding`,
  }),
  "unknown-export": (file: string, name: string, near?: string) => ({
    message: `${file} has no export named \`${name}\``,
    label: didYouMean(near),
  }),
  "bad-function-file": (place: string, reason: string) => ({
    message: `${place} can't be used: ${reason}`,
  }),
  "no-python": (interpreter: string, reason: string, hint: string) => ({
    message: `the Python interpreter \`${interpreter}\` can't be used: ${reason}`,
    hint,
  }),
  "not-python-3": (place: string, reason: string) => ({
    message: `${place} isn't valid Python 3: ${reason}`,
    hint: "pigc runs functions in Python 3. If this is Python 2 syntax, convert the file, as 2to3 does",
  }),
  "unknown-command": (name: string, near?: string) => ({
    message: `there is no command named \`${name}\``,
    label: didYouMean(near),
    hint: "DEFINE it above this line, or write the command in backticks",
  }),
  "function-case": (name: string, actual: string) => ({
    message: `there is no function named \`${name}\`: function names are case-sensitive`,
    label: `write \`${actual}\``,
  }),

  // Types
  "no-overload": (name: string, given: string, forms: readonly string[]) => ({
    message: `${name} can't take (${given})`,
    note: `it takes ${forms.map((form) => `(${form})`).join(" or ")}`,
  }),
  "star-in-aggregate": (name: string, bag: string) => ({
    message: `${name} takes one bag, but gets the whole row of a GROUP`,
    hint: `name the bag: \`${name}(${bag})\``,
  }),
  "compared-with-null": (operator: string, test: string) => ({
    message: `\`${operator} null\` is never true, since a comparison with null is null`,
    label: `write ${test}`,
  }),
  "nothing-to-run": () => ({
    message: "the script has no STORE or DUMP, so it read no data",
    hint: "end it with `DUMP alias;` or `STORE alias INTO 'folder';`",
  }),
  "aggregate-without-group": (name: string, given: string, isConstant: boolean) => ({
    message: `${name} needs a bag of rows, but gets one ${given} from each row`,
    hint: isConstant
      ? `after \`GROUP rows BY key\`, name the bag: \`${name}(rows)\``
      : `GROUP first, then aggregate the bag: \`g = GROUP rows ALL; r = FOREACH g GENERATE ${name}(rows.field);\``,
  }),
  "schema-not-found": (loader: string, alias: string, reason: string) => ({
    message: `${loader} takes its schema from the data, which gives none: ${reason}`,
    hint: `compile with the data in place, or with --schema '${alias}=name:type, ...', or add an AS clause`,
  }),
  "unused-schema": (alias: string) => ({
    message: `--schema names \`${alias}\`, which isn't a LOAD that takes its schema from the data`,
  }),
  "credential-left-out": (key: string) => ({
    message: `the value of ${key} is secret, so this SET is left out of the module`,
    hint: "give it to the run in AWS's environment variables, as a setting or as a parameter",
  }),
  "bad-argument": (message: string, hint?: string) => ({ message, hint }),
  "type-mismatch": (what: string, left: string, right: string, hint?: string) => ({
    message: `${what} can't take ${left} and ${right}`,
    hint,
  }),
  "wrong-type": (what: string, wanted: string, given: string) => ({
    message: `${what} must be ${wanted}, not ${given}`,
  }),
  "bad-cast": (from: string, to: string) => ({
    message: `${from} can't be cast to ${to}`,
    hint: from.startsWith("bag")
      ? "a column of a bag is itself a bag. Cast the field before the GROUP, or cast the aggregate"
      : to === "datetime"
        ? "convert it with ToDate"
        : undefined,
  }),
  "name-count": (names: number, fields: number, described: string) => ({
    message: `AS gives ${names} name${names === 1 ? "" : "s"} to ${fields} field${fields === 1 ? "" : "s"}`,
    note: `the value has the fields (${described})`,
  }),
  "key-count": (operator: string, first: number, other: number) => ({
    message: `every input of ${operator} needs the same number of keys, but these have ${first} and ${other}`,
  }),
  "schema-needed": (what: string, name: string, hint = "name its fields with AS") => ({
    message: `${what} needs a schema, and ${name} has none`,
    hint,
  }),
  "unknown-hint": (hint: string, known: readonly string[]) => ({
    message: `'${hint}' is not a hint that this operator has`,
    note: `it has ${known.map((name) => `'${name}'`).join(", ")}`,
  }),
  misplaced: (what: string, rule: string) => ({ message: `${what} can't stand here`, note: rule }),
} satisfies Record<string, (...facts: never[]) => Message>;

export type Code = keyof typeof MESSAGES;
