// Functions that ask whether a value is among others, which may be kept in files.
import { call, descriptor, literal, member, tupleOf } from "../../plan/build.js";
import type { Expression, Template } from "../../plan/expressions.js";
import * as t from "../../plan/types.js";
import type { CallSite, FunctionFamily } from "../declaration.js";
import { PIGGYBANK_STRING } from "../packages.js";
import { define, describeRows, rowTypeOf, wholeOption } from "./bag-building.js";

const LARGEST_INT = 2 ** 31 - 1;
const BUILD_USAGE =
  "DEFINE it as BuildBloom('jenkins', 'fixed', bits, hashes) or BuildBloom('jenkins', keys, false-positive rate), or with 'murmur'";

/** The numbers of bits and of hashes. */
function filterSize(site: CallSite): number[] {
  if (site.options.length === 4) return [wholeOption(site, 2), wholeOption(site, 3)];
  const keys = wholeOption(site, 1);
  const rate = Math.fround(Number(site.options[2]));
  if (!(rate > 0 && rate < 1))
    site.reject("the rate of false positives must be between 0 and 1", BUILD_USAGE);
  const bits = Math.min(Math.trunc(-(keys * Math.log(rate)) / Math.LN2 ** 2), LARGEST_INT);
  return [bits, Math.trunc((0.7 * bits) / keys)];
}

function buildBloom([bag]: readonly Expression[], site: CallSite): Expression {
  const { options } = site;
  const hash = ["jenkins", "murmur"].find((name) => options.at(0)?.toLowerCase().includes(name));
  if (!hash || options.length < 3 || options.length > 4)
    site.reject("BuildBloom needs a hash and a size from its DEFINE", BUILD_USAGE);
  const size = filterSize(site);
  if (!size.every((count) => count >= 1 && count <= LARGEST_INT))
    site.reject(`a Bloom filter can't have ${size[0]} bits and ${size[1]} hashes`, BUILD_USAGE);
  return call("buildBloom", [bag, describeRows(bag), ...[hash, ...size].map(literal)], t.bytearray);
}

function isInBloom(filter: Expression, key: Expression): Expression {
  const traits = { acceptsNull: [0], nullable: true, fails: true };
  return call("isInBloom", [filter, key, descriptor(key.type)], t.boolean, traits);
}

function storedFilter(site: CallSite): Expression {
  const path =
    site.openOptions.at(0) ??
    site.reject(
      "Bloom needs a filter",
      "DEFINE it as Bloom('path'), or pass BuildBloom's result before the key",
    );
  return site.fromFiles(path, (files) =>
    member(call("rowAt", [files, literal(0)], rowTypeOf(files), { nullable: true }), 0),
  );
}

function bloom(values: readonly Expression[], site: CallSite): Expression {
  const [first, ...others] = values;
  return site.openOptions.length === 0 && others.length > 0 && first.type.kind === "bytearray"
    ? isInBloom(first, tupleOf(others))
    : isInBloom(storedFilter(site), tupleOf(values));
}

function lookUpInFiles([value, ...paths]: readonly Expression[], site: CallSite): Expression {
  const list = paths.flatMap((path): Template => {
    if (path.kind === "parameter") return [",", ...path.template];
    if (path.kind === "constant" && typeof path.value === "string") return [",", path.value];
    return site.reject("the paths given to LookupInFiles must be strings in quotes");
  });
  const files = site.fromFiles(list.slice(1), (all) => all);
  return call("lookUpInFiles", [value, descriptor(value.type), files], t.int, { acceptsNull: [2] });
}

export const MEMBERSHIP: FunctionFamily = {
  title: "Bloom filters and lists in files",
  functions: [
    define(
      "BuildBloom",
      "A Bloom filter of a bag's tuples, in Hadoop's format. Define it as `BuildBloom('jenkins', 'fixed', bits, hashes)` or `BuildBloom('jenkins', keys, rate)`, for so many keys and that rate of false positives, or with `'murmur'`. A null key is left out. PigStorage may warn that the stored filter holds a line end, which does no harm to Bloom.",
      { parameters: ["bag"], returns: t.bytearray },
      buildBloom,
    ),
    {
      ...define(
        "Bloom",
        "Whether its arguments may be a key of a filter. `DEFINE Known Bloom('path')` names where PigStorage has stored the filter, which an earlier STORE of the script may do. Otherwise the filter is the first argument. Keys are compared as they print, so `1` isn't `1.0`. A null or empty filter gives false.",
        { parameters: ["any"], rest: "any", returns: t.boolean },
        bloom,
      ),
      buildFromRow: (row, site) => isInBloom(storedFilter(site), row),
    },
    define(
      `${PIGGYBANK_STRING}.LookupInFiles`,
      "1 if the first argument is a line in any of the files that the others name, and otherwise 0. The paths are strings in quotes, and are found as a LOAD's are. The lines must fit in memory.",
      { parameters: ["any", t.chararray], rest: t.chararray, returns: t.int },
      lookUpInFiles,
    ),
  ],
};
