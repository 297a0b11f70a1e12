// Takes the Python calls out of an expression, as steps that can each be done for many rows at once.
// A call is still made only for the rows that would reach it.
import { choice, constant, isNull, isTrivial, logic, not, reference, TRUE } from "../plan/build.js";
import type {
  Argument,
  Call,
  Choice,
  Expression,
  Let,
  Logic,
  Prepared,
} from "../plan/expressions.js";
import type { Definition } from "../plan/nodes.js";
import { childrenOf, mapChildren, substituted } from "../plan/traverse.js";

/** With a callee, the value is the tuple of its arguments, or null where it isn't to be called. */
export interface Step extends Definition {
  readonly callee?: Prepared;
}

export function isPythonCall(part: Argument): part is Call {
  const callee = part.kind === "call" && part.callee === "callWithRow" && part.arguments[0];
  return Boolean(callee && callee.kind === "prepared" && callee.callee === "pythonFunction");
}

function callsPython(part: Argument): boolean {
  return part.kind !== "lambda" && (isPythonCall(part) || childrenOf(part).some(callsPython));
}

export class PythonSteps {
  /** Each may use the variables of those before it. */
  readonly steps: Step[] = [];

  /**
   * What is left of a part, which is computed for the rows where `reached` is true. Of a filter's
   * condition, all that counts is whether it has the value `wanted`.
   */
  take<A extends Argument>(part: A, reached: Expression = TRUE, wanted?: boolean): A | Expression {
    if (!callsPython(part)) return part;
    if (part.kind === "choice") return this.choice(part, reached);
    if (part.kind === "logic") return this.logic(part, reached, wanted);
    if (part.kind === "let") return this.let(part, reached);
    const opposite = part.kind === "not" && wanted !== undefined ? !wanted : undefined;
    const rest: Argument = mapChildren(part, (child) => this.take(child, reached, opposite));
    if (!isPythonCall(rest)) return rest as A;
    const [callee, args] = rest.arguments as [Prepared, Expression];
    const variable = { name: callee.name?.split(".").at(-1) ?? "result", type: rest.type };
    this.steps.push({ variable, value: onlyIf(reached, args), callee });
    return reference(variable);
  }

  /** Computes a value ahead of the calls that depend on it. */
  private ahead(name: string, value: Expression, reached: Expression): Expression {
    if (isTrivial(value)) return value;
    const variable = { name, type: value.type };
    this.steps.push({ variable, value: onlyIf(reached, value) });
    return reference(variable);
  }

  private choice(whole: Choice, reached: Expression): Expression {
    const branches = whole.branches.map((branch, i) => {
      const later = whole.branches.slice(i + 1).flatMap((one) => [one.condition, one.result]);
      const test = this.take(branch.condition, reached);
      if (![branch.result, ...later, whole.otherwise].some(callsPython))
        return { ...branch, condition: test };
      const condition = this.ahead("condition", test, reached);
      const result = this.take(branch.result, both(reached, condition));
      reached = this.ahead("undecided", both(reached, not(condition)), TRUE);
      return { condition, result };
    });
    return { ...whole, branches, otherwise: this.take(whole.otherwise, reached) };
  }

  private logic(whole: Logic, reached: Expression, wanted: boolean | undefined): Expression {
    const isAnd = whole.operator === "and";
    const operands = whole.operands.map((operand, i) => {
      const test = this.take(operand, reached, wanted);
      if (!whole.operands.slice(i + 1).some(callsPython)) return test;
      const known = this.ahead("condition", test, reached);
      const isOpen = isAnd ? known : not(known);
      // After a null, AND can't be true and OR can't be false.
      const goesOn = wanted === isAnd ? isOpen : logic("or", [isNull(known), isOpen]);
      reached = this.ahead("undecided", both(reached, goesOn), TRUE);
      return known;
    });
    return { ...whole, operands };
  }

  private let(whole: Let, reached: Expression): Expression {
    const { variable, strict } = whole;
    const taken = this.take(whole.value, reached);
    if (!callsPython(whole.body)) return { ...whole, value: taken };
    const value = this.ahead(variable.name, taken, reached);
    const body = this.take(
      substituted(whole.body, new Map([[variable, value]])),
      strict ? both(reached, not(isNull(value))) : reached,
    );
    return strict ? { ...whole, value, body } : body;
  }
}

function both(first: Expression, second: Expression): Expression {
  return logic("and", [first, second]);
}

function onlyIf(reached: Expression, value: Expression): Expression {
  return reached === TRUE ? value : choice(reached, value, constant(null, value.type));
}
