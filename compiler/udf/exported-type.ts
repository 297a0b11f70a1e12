// The questions that the compiler has about users' types. Every answer is plain data, which can be kept.
import type { Node, ParameterDeclaration, Type } from "ts-morph";
import { type PlainType, plainTypeOf, type TypeContext } from "./plain-types.js";

export interface Parameter {
  readonly name: string;
  readonly plain: PlainType;
  readonly isOptional: boolean;
  readonly isRest: boolean;
}

type Refuse = TypeContext["refuse"];
type Answer<T> = { readonly value: T } | { readonly refusal: [reason: string, hint?: string] };

/** An export of a module, which is looked at only for a question that is new. */
export interface Export {
  /** Its type, and a node from which to look at the types within it. */
  find(): { type: Type; node: Node };
  answer<T>(question: string, find: () => T): T;
}

class Refusal extends Error {
  constructor(
    reason: string,
    readonly hint?: string,
  ) {
    super(reason);
  }
}

const refuseType: Refuse = (reason, hint) => {
  throw new Refusal(reason, hint);
};

/** The `Row` of an `Iterable<Row>` or an `AsyncIterable<Row>`, or of a union of them. */
function elementOf(rows: Type): Type {
  const [first = rows] = rows.getUnionTypes();
  return first.getTypeArguments().at(0) ?? first;
}

/** An export's type, or one that can be reached from it. */
export class ExportedType {
  constructor(
    private readonly exported: Export,
    private readonly route = "",
    private readonly follow: (type: Type, node: Node) => Type | undefined = (type) => type,
  ) {}

  private toward(step: string, next: (type: Type, node: Node) => Type | undefined): ExportedType {
    return new ExportedType(this.exported, `${this.route} ${step}`, (start, node) => {
      const type = this.follow(start, node);
      return type && next(type, node);
    });
  }

  private ask<T>(question: string, find: (type: Type | undefined, node: Node) => T): T {
    return this.exported.answer(`${this.route} ${question}`, () => {
      const { type, node } = this.exported.find();
      return find(this.follow(type, node), node);
    });
  }

  /** For a question about a type that is known to exist, but may have no meaning in Pig. */
  private read<T>(question: string, find: (type: Type, node: Node) => T, refuse: Refuse): T {
    const answer = this.ask(question, (type, node): Answer<T> => {
      try {
        return { value: find(type as Type, node) };
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        return { refusal: error.hint ? [error.message, error.hint] : [error.message] };
      }
    });
    return "value" in answer ? answer.value : refuse(...answer.refusal);
  }

  method(name: string): ExportedType {
    return this.toward(`.${name}`, (type, node) => type.getProperty(name)?.getTypeAtLocation(node));
  }

  get result(): ExportedType {
    return this.toward("result", (type) => type.getCallSignatures().at(0)?.getReturnType());
  }

  get element(): ExportedType {
    return this.toward("element", elementOf);
  }

  get awaited(): ExportedType {
    return this.toward("awaited", (type) => {
      const [first = type] = type.getUnionTypes();
      return first.getSymbol()?.getName() === "Promise" ? elementOf(first) : first;
    });
  }

  get signatureCount(): number {
    return this.ask("signatures", (type) => type?.getCallSignatures().length ?? 0);
  }

  asResult(refuse: Refuse): PlainType {
    const find = (type: Type, node: Node) =>
      plainTypeOf(type, { node, isResult: true, refuse: refuseType });
    return this.read("plain", find, refuse);
  }

  parameters(refuse: Refuse): Parameter[] {
    return this.read("parameters", parametersOf, refuse);
  }
}

function parametersOf(callable: Type, node: Node): Parameter[] {
  const [signature] = callable.getCallSignatures();
  return signature.getParameters().map((symbol) => {
    const declaration = symbol.getValueDeclaration() as ParameterDeclaration | undefined;
    const isRest = declaration?.isRestParameter() ?? false;
    const isOptional = declaration?.isOptional() ?? false;
    const declared = symbol.getTypeAtLocation(node);
    const type = isRest ? (declared.getArrayElementType() ?? declared) : declared;
    const plain = plainTypeOf(type, { node, isResult: false, refuse: refuseType });
    const ifNull = plain.ifNull ?? (isOptional && !isRest ? "undefined" : undefined);
    return { name: symbol.getName(), plain: { ...plain, ifNull }, isOptional, isRest };
  });
}
