import type { FormatDeclaration, FunctionDeclaration, FunctionFamily } from "./declaration.js";
import { FORMATS } from "./formats/index.js";
import { AGGREGATES } from "./functions/aggregates.js";
import { CONSTRUCTORS } from "./functions/constructors.js";
import { DATETIMES, PIGGYBANK_DATES } from "./functions/datetime.js";
import { MATH, PIGGYBANK_NUMBERS } from "./functions/math.js";
import { MEMBERSHIP } from "./functions/membership.js";
import { COLLECTIONS } from "./functions/collections.js";
import { STATISTICS } from "./functions/statistics.js";
import { WINDOWS } from "./functions/windows.js";
import { DATAFU_BAGS } from "./functions/datafu-bags.js";
import { UTILITIES, REFUSED } from "./functions/utilities.js";
import { REGEX } from "./functions/regex.js";
import { TEXT } from "./functions/text.js";
import { TEXT_BASICS } from "./functions/text-basics.js";
import { HASHES_AND_JSON, PIGGYBANK_TEXT } from "./functions/text-libraries.js";

export const FAMILIES: readonly FunctionFamily[] = [
  AGGREGATES,
  TEXT_BASICS,
  TEXT,
  REGEX,
  CONSTRUCTORS,
  DATETIMES,
  PIGGYBANK_DATES,
  MATH,
  PIGGYBANK_NUMBERS,
  PIGGYBANK_TEXT,
  HASHES_AND_JSON,
  COLLECTIONS,
  STATISTICS,
  WINDOWS,
  DATAFU_BAGS,
  MEMBERSHIP,
  UTILITIES,
  REFUSED,
];

export const BUILTIN_PACKAGE = "org.apache.pig.builtin";

type Declaration = FunctionDeclaration | FormatDeclaration;

export function classNames({ name, aliases = [], package: home = BUILTIN_PACKAGE }: Declaration) {
  return [name, ...aliases].map((short) => (short.includes(".") ? short : `${home}.${short}`));
}

/** Finds declarations by full class name, or by short name. Of two short names, the first wins. */
function byName<D extends Declaration>(declarations: readonly D[]): ReadonlyMap<string, D> {
  const isBuiltin = (declaration: D) => +(declaration.package === undefined);
  const names = new Map<string, D>();
  for (const declaration of declarations.toSorted((a, b) => isBuiltin(b) - isBuiltin(a))) {
    for (const full of classNames(declaration)) {
      const short = full.slice(full.lastIndexOf(".") + 1);
      names.set(full, declaration);
      if (!names.has(short)) names.set(short, declaration);
    }
  }
  return names;
}

export const functionsByName = byName(FAMILIES.flatMap((family) => family.functions));
export const formatsByName = byName(FORMATS);
