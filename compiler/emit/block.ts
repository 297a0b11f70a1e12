import type { Variable } from "../plan/expressions.js";
import type { PlanNode } from "../plan/nodes.js";
import { isScalar, type PigType } from "../plan/types.js";
import type { ModuleScope } from "./module-scope.js";
import { Names } from "./spelling.js";

/** An expression in emitted code. */
export interface Value {
  /** Valid only where none of the guards is null. It needs no further brackets. */
  readonly code: string;
  /** Names. If one of them is null, so is the value. */
  readonly guards: readonly string[];
  /** Whether the code itself can give null. */
  readonly nullable: boolean;
  /** A name or a literal, which can be repeated. */
  readonly simple?: boolean;
  /** For a tuple of one field, code that gives the field without making the tuple. */
  readonly only?: string;
  /** Whether TypeScript gives it a narrower type than its Pig type has, as it does `c ? 1 : 2`. */
  readonly narrow?: boolean;
}

export const NULL: Value = { code: "null", guards: [], nullable: true, simple: true };

export function mayBeNull({ guards, nullable }: Value): boolean {
  return nullable || guards.length > 0;
}

/** The value with its guards written out. */
export function codeOf({ code, guards }: Value): string {
  return guards.length === 0 || guards.join() === code
    ? code
    : `(${guards.map((name) => `${name} === null`).join(" || ")} ? null : ${code})`;
}

/** What expressions need of the function that they are in. */
export interface FunctionScope {
  readonly module: ModuleScope;
  readonly names: Names;
  /** A name for a value that is computed before the loop. */
  beforeLoop(wish: string, code: string, hasState?: boolean): string;
  /** Asks for the run's parameters, as `params`. */
  useParams(): void;
  /** The row of a relation that is used as a value. It is read where it is first needed. */
  scalar(relation: PlanNode): Variable;
}

/** Statements between braces, and what is known at their end. */
export class Block {
  readonly lines: string[] = [];
  private values = new Map<Variable, Value>();
  /** Variables that are read only where they are first needed, with the code that reads them. */
  private readonly unread = new Map<Variable, () => string>();
  /** TypeScript narrows types as the code tests values, and rejects a test that can't succeed. */
  private facts = new Set<string>();

  constructor(
    readonly scope: FunctionScope,
    private readonly parent?: Block,
    readonly names: Names = parent?.names ?? scope.names,
    /** What a lambda gives may be kept while it runs again. */
    readonly isInLambda: boolean = parent?.isInLambda ?? false,
  ) {}

  get module(): ModuleScope {
    return this.scope.module;
  }

  child(): Block {
    return new Block(this.scope, this);
  }

  /** The body of a lambda, whose names are free again after it. */
  lambda(): Block {
    return new Block(this.scope, this, new Names(this.names), true);
  }

  /** A block that goes on where this child of `parent` ends, without making their chain longer. */
  successor(parent: Block): Block {
    const next = parent.child();
    next.values = this.values;
    next.facts = this.facts;
    return next;
  }

  add(...lines: string[]): void {
    this.lines.push(...lines);
  }

  /** Adds a child's statements between two lines. */
  addBlock(opening: string, child: Block, closing = "}"): void {
    this.lines.push(opening);
    for (const line of child.lines) this.lines.push(line);
    this.lines.push(closing);
  }

  learn(fact: "present" | "compared", name: string): void {
    this.facts.add(`${fact} ${name}`);
  }

  knows(fact: "present" | "compared", name: string): boolean {
    return this.facts.has(`${fact} ${name}`) || (this.parent?.knows(fact, name) ?? false);
  }

  /** Gives a value a name, unless it is simple already. */
  named(wish: string, value: Value, type: PigType): Value {
    if (value.simple && value.guards.length === 0) return value;
    if (value.guards.join() === value.code)
      return { ...value, guards: [], nullable: true, simple: true };
    const name = this.names.take(wish);
    const nullable = mayBeNull(value);
    const annotated = this.module.typed && (value.narrow || value.code.startsWith("["));
    const annotation = annotated
      ? `: ${this.module.typeCode(type, wish)}${nullable ? " | null" : ""}`
      : "";
    if (!isScalar(type)) this.module.typeCode(type, wish);
    this.add(`const ${name}${annotation} = ${codeOf(value)};`);
    return {
      code: name,
      guards: [],
      nullable,
      simple: true,
      narrow: type.kind === "long" && value.narrow,
    };
  }

  define(variable: Variable, value: Value): void {
    this.values.set(variable, value);
  }

  /** Defines a variable by code that is to run here. */
  read(variable: Variable, code: string, nullable = !variable.neverNull): void {
    this.define(variable, this.named(variable.name, { code, guards: [], nullable }, variable.type));
  }

  /** Defines a tuple of one field that is never made: its field is read from the code. */
  defineSingleton(variable: Variable, field: string): void {
    this.define(variable, { code: `[${field}]`, guards: [], nullable: false, only: field });
  }

  readLater(variable: Variable, code: () => string): void {
    this.unread.set(variable, code);
  }

  private find<T>(variable: Variable, pick: (block: Block) => Map<Variable, T>): T | undefined {
    return pick(this).get(variable) ?? this.parent?.find(variable, pick);
  }

  /** Reads the variable here, if it hasn't been read yet. */
  fetch(variable: Variable): void {
    const code =
      !this.find(variable, (block) => block.values) && this.find(variable, (block) => block.unread);
    if (code) this.read(variable, code());
  }

  valueOf(variable: Variable): Value {
    this.fetch(variable);
    const value = this.find(variable, (block) => block.values);
    if (!value) throw new Error(`the variable ${variable.name} is used where it isn't defined`);
    return value.nullable && this.knows("present", value.code)
      ? { ...value, nullable: false }
      : value;
  }
}
