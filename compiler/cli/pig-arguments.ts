// Lets `pigc` stand in for `pig`, by rewriting Pig's spelling of the command line into its own.
import { fail } from "../../runtime/errors.js";
import { nearest } from "../diagnostics/suggest.js";

const fs = process.getBuiltinModule("node:fs");

const RENAMED = new Map([
  ["-param", "--param"],
  ["-param_file", "--param-file"],
  ["-execute", "--execute"],
  ["-dryrun", "--dry-run"],
  ["-r", "--dry-run"],
  ["-propertyFile", "--property-file"],
  ["-help", "--help"],
  ["-version", "--version"],
  ["-i", "--version"],
]);

/** These choose Pig's engine and its logging, and change no result. */
const IGNORED_WITH_VALUE = [
  "-x",
  "-exectype",
  "-l",
  "-logfile",
  "-4",
  "-log4jconf",
  "-d",
  "-debug",
  "-t",
  "-optimizer_off",
];
const IGNORED = [
  "-b",
  "-brief",
  "-v",
  "-verbose",
  "-w",
  "-warning",
  "-F",
  "-stop_on_failure",
  "-M",
  "-no_multiquery",
  "-N",
  "-no_fetch",
  "-printCmdDebug",
  "-f",
  "-file",
];
const TAKE_A_VALUE = ["-p", "--param", "-m", "--param-file", "--mount", "--bind", "-o", "--output"];

export function fromPigArguments(given: readonly string[], commands: readonly string[]): string[] {
  const rest = [...given];
  let command = commands.includes(rest[0]) ? rest.shift() : undefined;
  const near = !command && /^\w+$/.test(rest[0] ?? "") && nearest(rest[0], commands);
  if (near && !fs.existsSync(rest[0]))
    fail(
      "bad-option",
      `there is no command or script named \`${rest[0]}\``,
      `did you mean \`${near}\`?`,
    );
  const rewritten: string[] = [];
  for (let argument; (argument = rest.shift()) !== undefined;) {
    argument = RENAMED.get(argument) ?? argument;
    if (/^--?useHCatalog$/.test(argument)) fail("bad-option", "pigc doesn't support HCatalog");
    if (argument === "--") rewritten.push(argument, ...rest.splice(0));
    else if (argument === "-c" || argument === "-check") command = "check";
    else if (argument === "-e" || argument === "--execute")
      rewritten.push("--execute", takeStatements(rest));
    else if (IGNORED_WITH_VALUE.includes(argument)) rest.shift();
    else if (TAKE_A_VALUE.includes(argument)) rewritten.push(argument, ...rest.splice(0, 1));
    else if (!IGNORED.includes(argument)) rewritten.push(argument);
  }
  const isAboutPigc = rewritten.every((argument) =>
    ["--help", "-h", "--version", "-V"].includes(argument),
  );
  if (command !== undefined) return [command, ...rewritten];
  return isAboutPigc && rewritten.length > 0 ? rewritten : ["run", "--or-shell", ...rewritten];
}

/** Pig takes all that follows `-e` as the script, as in `pig -e fs -ls`, unless it is one quoted text. */
function takeStatements(rest: string[]): string {
  return rest.splice(0, /\s/.test(rest[0] ?? "") ? 1 : rest.length).join(" ");
}
