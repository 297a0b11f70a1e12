import { describeType } from "../plan/types.js";
import type { Accepted, Overload, ParameterDeclaration } from "./declaration.js";

/** A parameter in its long form. */
export function details(
  parameter: ParameterDeclaration,
): Extract<ParameterDeclaration, { accepts: Accepted }> {
  return typeof parameter === "object" && "accepts" in parameter
    ? parameter
    : { accepts: parameter };
}

export function describeAccepted(accepted: Accepted): string {
  return typeof accepted === "string" ? accepted : describeType(accepted);
}

/** An overload's parameters, as messages and the reference show them. */
export function describeParameters({ parameters, rest }: Overload): string {
  const describe = (parameter: ParameterDeclaration) =>
    describeAccepted(details(parameter).accepts);
  return [...parameters.map(describe), ...(rest ? [`${describe(rest)}...`] : [])].join(", ");
}
