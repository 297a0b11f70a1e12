import { tupleOf } from "../plan/build.js";
import { type Analysis, describeRelation, type Relation } from "./analysis.js";
import type { Scope } from "./expressions.js";

/** The scope of an expression that is computed for each row of a relation. */
export function scopeOf(relation: Relation, analysis: Analysis): Scope {
  return { row: relation.row, owner: describeRelation(relation), analysis };
}

/** The scope of an expression that may use constants and scalars, but no field. */
export function constantScope(owner: string, analysis: Analysis): Scope {
  return { row: tupleOf([]), owner, analysis };
}
