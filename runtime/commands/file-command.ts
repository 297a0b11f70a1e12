import { fail, onBehalfOf } from "../errors.js";
import type { Step } from "../execute/contracts.js";
import { changeFolder, changeModes, makeEmptyFiles, makeFolders } from "./changing.js";
import { type Command, Invocation } from "./command.js";
import { copy, merge, move } from "./copying.js";
import { remove, removeEmptyFolders } from "./removing.js";
import * as show from "./showing.js";

function commands(): Record<string, Command> {
  const put = { usage: "[-f] [-p] [-l] [-d] PATH...", perform: copy("sources") };
  const get = { usage: "[-f] [-p] [-ignoreCrc] [-crc] PATH...", perform: copy("target") };
  return {
    cat: { usage: "PATH...", perform: show.printFiles },
    cd: { usage: "[PATH]", perform: changeFolder },
    copyFromLocal: { usage: "SOURCE TARGET", implies: ["f"], perform: put.perform },
    copyToLocal: { usage: "SOURCE TARGET", implies: ["f"], perform: get.perform },
    cp: { usage: "SOURCE TARGET", implies: ["f"], perform: copy() },
    ls: { usage: "[PATH]", perform: show.listBriefly },
    mkdir: { usage: "PATH...", implies: ["p"], perform: makeFolders },
    mv: { usage: "SOURCE TARGET", implies: ["f"], perform: move() },
    pwd: { usage: "", perform: show.printWorkingFolder },
    rm: { usage: "PATH...", implies: ["r", "quiet"], perform: remove },
    rmf: { usage: "PATH...", implies: ["r", "f", "quiet"], perform: remove },
    "fs -cat": { usage: "[-ignoreCrc] PATH...", perform: show.printFiles },
    "fs -chmod": { usage: "[-R] MODE PATH...", perform: changeModes },
    "fs -copyFromLocal": put,
    "fs -copyToLocal": get,
    "fs -count": { usage: "[-h] PATH...", perform: show.printCounts },
    "fs -cp": { usage: "[-f] [-p] [-d] SOURCE... TARGET", perform: copy() },
    "fs -du": { usage: "[-s] [-h] [PATH...]", perform: show.printSizes },
    "fs -dus": { usage: "[PATH...]", implies: ["s"], perform: show.printSizes },
    "fs -get": get,
    "fs -getmerge": { usage: "[-nl] [-skip-empty-file] SOURCE... TARGET", perform: merge },
    "fs -head": { usage: "PATH", perform: show.printExcerpt },
    "fs -ls": { usage: "[-C] [-d] [-h] [-R] [PATH...]", perform: show.list },
    "fs -lsr": { usage: "[PATH...]", implies: ["R"], perform: show.list },
    "fs -mkdir": { usage: "[-p] PATH...", perform: makeFolders },
    "fs -moveFromLocal": { usage: "SOURCE... TARGET", perform: move("sources") },
    "fs -mv": { usage: "SOURCE... TARGET", perform: move() },
    "fs -put": put,
    "fs -rm": { usage: "[-f] [-r] [-R] [-skipTrash] PATH...", perform: remove },
    "fs -rmdir": { usage: "[--ignore-fail-on-non-empty] PATH...", perform: removeEmptyFolders },
    "fs -rmr": { usage: "[-f] [-skipTrash] PATH...", implies: ["r"], perform: remove },
    "fs -tail": { usage: "PATH", implies: ["end"], perform: show.printExcerpt },
    "fs -test": { usage: "[-d] [-e] [-f] [-s] [-z] PATH", perform: show.test },
    "fs -text": {
      usage: "[-ignoreCrc] PATH...",
      implies: ["decompress"],
      perform: show.printFiles,
    },
    "fs -touchz": { usage: "PATH...", perform: makeEmptyFiles },
  };
}

function findCommand(name: string): Command {
  const all = commands();
  // Like Pig's other keywords, the short commands may be written in any case.
  const key = Object.keys(all).find((known) => known.toLowerCase() === name.toLowerCase());
  if (key) return all[key];
  const known = Object.keys(all).flatMap((known) => known.split(" ")[1] ?? []);
  return fail("bad-command", `pigc doesn't have \`${name}\``, `\`fs\` takes ${known.join(", ")}`);
}

/** A command such as `["rmf", "out"]` or `["fs", "-rm", "-r", "out"]`. A wrong one throws at once. */
export function fileCommand(statement: string, words: readonly string[]): Step {
  const isFs = words[0].toLowerCase() === "fs";
  const paths = [...words];
  const name = paths.splice(0, isFs ? 2 : 1).join(" ");
  const command = findCommand(name);
  const refuse = (fault: string) =>
    fail("bad-command", `\`${name}\` ${fault}`, `write ${name} ${command.usage}`.trim());
  const expected = command.usage.split(" ").filter(Boolean);
  const flags = new Set(command.implies);
  for (; isFs && paths[0]?.startsWith("-"); paths.shift()) {
    if (!expected.includes(`[${paths[0]}]`)) refuse(`has no option ${paths[0]}`);
    flags.add(paths[0].slice(1));
  }
  const operands = expected.filter((word) => !word.startsWith("[-"));
  if (paths.length < operands.filter((word) => !word.startsWith("[")).length) {
    refuse("is missing a path");
  }
  if (paths.length > operands.length && !command.usage.includes("..."))
    refuse("has too many paths");
  return {
    command: { statement, name, paths },
    perform: (run) =>
      onBehalfOf(statement, () => command.perform(new Invocation(run, flags, paths, isFs))),
  };
}
