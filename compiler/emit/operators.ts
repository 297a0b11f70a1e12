// The code for arithmetic and casts, on operands that aren't null.
import type { Arithmetic, ArithmeticOperator, Callee, Cast } from "../plan/expressions.js";
import { isScalar, type PigType } from "../plan/types.js";
import { calleeCode, type ModuleScope } from "./module-scope.js";

type Form = Callee | ((a: string, b: string) => string);
type Forms = Partial<Record<ArithmeticOperator, Form>>;

function native(wrap: (code: string) => string): Forms {
  const binary = (operator: string) => (a: string, b: string) => wrap(`(${a} ${operator} ${b})`);
  return { "+": binary("+"), "-": binary("-"), "*": binary("*"), negate: (a) => wrap(`(-${a})`) };
}

const ARITHMETIC: Partial<Record<PigType["kind"], Forms>> = {
  int: {
    ...native((code) => `(${code} | 0)`),
    "*": "Math.imul",
    "/": "divideInts",
    "%": "moduloInts",
  },
  long: {
    "+": "addLongs",
    "-": "subtractLongs",
    "*": "multiplyLongs",
    "/": "divideLongs",
    "%": "moduloLongs",
    negate: "negateLong",
  },
  float: { ...native((code) => `Math.fround${code}`), "/": "divideFloats" },
  double: { ...native((code) => code), "/": "divideDoubles" },
  biginteger: { ...native((code) => code), "/": "divideBigIntegers", "%": "moduloBigIntegers" },
  bigdecimal: {
    "+": "addDecimals",
    "-": "subtractDecimals",
    "*": "multiplyDecimals",
    "/": "divideDecimals",
    negate: "negateDecimal",
  },
};

export function arithmeticCode(
  { operator, operands, type }: Arithmetic,
  [a, b]: readonly string[],
): { code: string; nullable: boolean } {
  const divisor = operands.at(1);
  const cannotBeZero =
    divisor?.kind === "constant" && typeof divisor.value === "number" && divisor.value !== 0;
  if (cannotBeZero && "/%".includes(operator) && type.kind !== "long") {
    const code = `(${a} ${operator} ${b})`;
    return {
      code:
        type.kind === "int" ? `(${code} | 0)` : type.kind === "float" ? `Math.fround${code}` : code,
      nullable: false,
    };
  }
  const form = ARITHMETIC[type.kind]?.[operator];
  if (!form) throw new Error(`${type.kind} has no operator ${operator}`);
  const code =
    typeof form === "function" ? form(a, b) : `${calleeCode(form)}(${divisor ? `${a}, ${b}` : a})`;
  return { code, nullable: "/%".includes(operator) };
}

/** The casts that scripts make for every row. The rest go through the runtime's general one. */
const CASTS: Record<string, readonly Callee[] | undefined> = {
  "int long": [],
  "int double": [],
  "float double": [],
  "int float": ["Math.fround"],
  "double float": ["Math.fround"],
  "long int": ["longToInt"],
  "long double": ["Number"],
  "long float": ["Number", "Math.fround"],
  "float int": ["doubleToInt"],
  "double int": ["doubleToInt"],
  "float long": ["doubleToLong"],
  "double long": ["doubleToLong"],
  "chararray int": ["textToInt"],
  "chararray long": ["textToLong"],
  "chararray double": ["textToDouble"],
  "bytearray int": ["asInt"],
  "bytearray long": ["asLong"],
  "bytearray double": ["asDouble"],
  "bytearray chararray": ["asText"],
};

const functionsFor = ({ operand, type }: Cast) => CASTS[`${operand.type.kind} ${type.kind}`];

export function castMayGiveNull(cast: Cast): boolean {
  if (cast.type.kind === "chararray" || cast.type.kind === "bytearray") return false;
  if (cast.type.kind === cast.operand.type.kind) return false;
  return !functionsFor(cast) || cast.operand.type.kind.endsWith("array");
}

export function castCode(cast: Cast, operand: string, module: ModuleScope): string {
  const functions = functionsFor(cast);
  if (functions)
    return functions.reduce((code, callee) => `${calleeCode(callee)}(${code})`, operand);
  const from = module.descriptor(cast.operand.type);
  if (cast.type.kind === "chararray") return `pig.toText(${operand}, ${from})`;
  if (cast.type.kind === "bytearray") return `pig.untyped(${operand}, ${from})`;
  const code = `pig.cast(${operand}, ${from}, ${module.descriptor(cast.type)})`;
  return isScalar(cast.type) ? code : module.asType(code, cast.type, castMayGiveNull(cast));
}
