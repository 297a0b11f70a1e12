// LOAD and STORE with a loader or storer that is written in TypeScript.
import type { Analysis } from "../analyze/analysis.js";
import type { FormatDeclaration, FormatSite, FormatUse } from "../catalog/declaration.js";
import type { Span } from "../diagnostics/span.js";
import { descriptor, prepared } from "../plan/build.js";
import type { Expression, Imported } from "../plan/expressions.js";
import * as t from "../plan/types.js";
import type { ExportedType } from "./exported-type.js";
import { fittedRow } from "./fitting.js";
import { Implementation } from "./implementation.js";
import type { PlainType } from "./plain-types.js";

const LOADER_METHODS = ["parseLine", "readFile", "readLocation"];
const STORER_METHODS = ["formatLine", "openFile", "openLocation"];

class UserFormat {
  private readonly implementation: Implementation;
  private readonly method: string;
  private readonly signature: ExportedType;

  constructor(
    name: string,
    exported: Imported,
    methods: readonly string[],
    site: FormatSite,
    span: Span,
    analysis: Analysis,
  ) {
    const options = site.arguments.map((_, i) => site.known(i) ?? "");
    const implementation = new Implementation(
      name,
      exported,
      methods,
      { ...site, options },
      span,
      analysis,
    );
    this.implementation = implementation;
    this.method = methods.find((method) => implementation.signatureOf(method)) ?? methods[0];
    this.signature =
      implementation.signatureOf(this.method) ??
      implementation.refuse(`it has none of the methods ${methods.join(", ")}`);
  }

  private use(
    rowType: t.PigType,
    takes: readonly PlainType[],
    location: "loadLocation" | "storeLocation",
  ): FormatUse {
    const { implementation, method } = this;
    const made = prepared(
      "userFormat",
      implementation.exported,
      implementation.usage(method, takes),
      descriptor(rowType),
    );
    return {
      arguments: [],
      implementation: { ...made, name: implementation.name.split(".").at(-1) },
      operator: method.endsWith("Location") ? location : undefined,
    };
  }

  private checkRow(row: PlainType): PlainType {
    if (row.type.kind === "tuple" || row.isOpen) return row;
    return this.implementation.refuse(
      `its rows are ${t.describeType(row.type)}`,
      "a row is an object, a tuple type, or a `Plain[]`",
    );
  }

  load(): FormatUse {
    const { result } = this.signature;
    const plain = this.implementation.resultType(
      this.method === "parseLine" ? result : result.element,
    );
    // An array of strings or numbers is the fields of a row here, and not a bag.
    const { type } =
      plain.parts?.[0].form === "field" ? { type: t.looseTuple } : this.checkRow(plain);
    const rowType = type.kind === "tuple" ? type : t.looseTuple;
    return { ...this.use(rowType, [], "loadLocation"), schema: rowType.fields };
  }

  private storedRow(): PlainType {
    const { implementation, method, signature } = this;
    if (method === "formatLine") return implementation.parametersFor(signature, 1)[0].plain;
    const write =
      implementation.signatureOf("write", signature.result.awaited) ??
      implementation.refuse(`what ${method} returns has no \`write\``);
    const [{ plain: rows }] = implementation.parametersFor(write, 1);
    return rows.parts?.[0] ?? { type: t.bytearray, isOpen: true };
  }

  store(given: Expression): FormatUse {
    const wanted = this.checkRow(this.storedRow());
    const refuse = () =>
      this.implementation.refuse(
        `it stores ${t.describeType(wanted.type)}, but the rows are ${t.describeType(given.type)}`,
      );
    const row = fittedRow(given, wanted, refuse);
    return { ...this.use(row.type, [wanted], "storeLocation"), row };
  }
}

export function typeScriptFormat(
  name: string,
  exported: Imported,
  span: Span,
  analysis: Analysis,
): FormatDeclaration {
  const format = (methods: readonly string[], site: FormatSite) =>
    new UserFormat(name, exported, methods, site, span, analysis);
  return {
    name,
    summary: "",
    loader: {
      runtime: "userLoader",
      parameters: ["..."],
      resolve: (site) => format(LOADER_METHODS, site).load(),
    },
    storer: {
      runtime: "userStorer",
      parameters: ["..."],
      resolve: (site) => format(STORER_METHODS, site).store(site.row),
    },
  };
}
