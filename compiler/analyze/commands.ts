// The statements that are lines for Grunt, the file system or the shell.
import { SECRET_PROPERTY } from "../diagnostics/credentials.js";
import { PYTHON_SETTING } from "../../runtime/udf/python-process.js";
import { reject } from "../diagnostics/diagnostic.js";
import type { Callee } from "../plan/expressions.js";
import type { CommandArgument } from "../plan/nodes.js";
import { textOf } from "../preprocess/parameters.js";
import { shellArguments } from "../preprocess/shell-arguments.js";
import type * as Tree from "../syntax/tree.js";
import { register } from "../udf/register.js";
import type { Analysis } from "./analysis.js";
import { tryInRuntime } from "./constants.js";

export function analyzeCommand(command: Tree.Command, analysis: Analysis): Promise<void> | void {
  const { name, words, span } = command;
  const { steps, origin } = analysis;
  const step = (callee: Callee, ...args: CommandArgument[]) =>
    ({ kind: "command", origin, callee, arguments: args }) as const;
  switch (name) {
    case "exec":
      return steps.endBatch();
    case "register":
      return register(command, analysis);
    case "set": {
      if (words.length < 3) {
        const asked = words.length > 1 ? analysis.open.known(words[1], span) : undefined;
        return steps.addAhead({
          kind: "print",
          origin,
          line: analysis.properties.shown(asked, span),
        });
      }
      const value = words.slice(2).flatMap((word, i) => (i > 0 ? [" ", ...word] : word));
      const key = textOf(words[1]) ?? "";
      analysis.properties.set(key, value);
      analysis.storedData.noteSetting(key, value);
      if (key === PYTHON_SETTING) analysis.userCode.python = textOf(value) ?? undefined;
      if (SECRET_PROPERTY.test(key) && textOf(value) !== null && !analysis.options.resolveParams) {
        return analysis.diagnostics.warn("credential-left-out", span, key);
      }
      return steps.addAhead(step("set", words[1], value));
    }
    case "sh":
      return steps.add(step("shell", ...shellArguments(command.rest)));
    case "clear":
      return;
    case "run":
      return reject("bad-directive", span, "run script");
    case "explain":
    case "\\e":
    case "illustrate":
    case "\\i":
    case "aliases":
    case "history":
    case "help":
      return analysis.inspect(command, analysis);
    case "kill":
    case "sql":
      return reject("unsupported", span, `\`${name}\`, which needs a Hadoop cluster`);
    default: {
      tryInRuntime("refuseCredentials", [origin.text], span);
      const texts = words.map(textOf);
      if (!texts.includes(null)) tryInRuntime("fileCommand", ["", texts], span);
      analysis.storedData.noteCommand(words);
      steps.add(step("fileCommand", { list: words }));
      if (name === "cd") steps.folderChanges++;
      return;
    }
  }
}
