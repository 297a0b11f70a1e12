// REGISTER 'file' USING language AS namespace.
import type { Analysis } from "../analyze/analysis.js";
import { reject } from "../diagnostics/diagnostic.js";
import type { Span } from "../diagnostics/span.js";
import { findSource, readSource } from "../preprocess/read-source.js";
import type * as Tree from "../syntax/tree.js";
import { readJavaScript } from "./javascript-files.js";
import { readPython } from "./python-files.js";
import { type ScriptFile, scriptFunction } from "./script-functions.js";

const fs = process.getBuiltinModule("node:fs");
const paths = process.getBuiltinModule("node:path");

const ENGINES = new Map([
  ["org.apache.pig.scripting.js.jsscriptengine", "javascript"],
  ["org.apache.pig.scripting.jython.jythonscriptengine", "jython"],
  ["org.apache.pig.scripting.streaming.python.pythonscriptengine", "streaming_python"],
]);

function readScript(path: string, language: string, span: Span, analysis: Analysis): ScriptFile {
  const locate = (name: string) => paths.resolve(analysis.options.cwd ?? "", name);
  const read = (name: string) => {
    analysis.userCode.scriptsRead.push(locate(name));
    return readSource(name, locate(name), span);
  };
  if (language === "javascript") return readJavaScript(read(path), span);
  if (language !== "jython" && language !== "streaming_python")
    reject(
      "unsupported",
      span,
      `functions in ${language}`,
      "it runs typescript, javascript, jython and streaming_python",
    );
  const readBeside = (name: string) => {
    const beside = paths.join(path, "..", name);
    return fs.existsSync(locate(beside)) ? read(beside) : undefined;
  };
  return readPython(
    read(path),
    { interpreter: analysis.userCode.python, jython: language === "jython", readBeside },
    span,
  );
}

export function register({ words, span }: Tree.Command, analysis: Analysis): void {
  if (words.length < 2) reject("bad-directive", span, "REGISTER 'path'");
  // A jar matters only if one of its functions is called, and that is reported at the call.
  if (words.length === 2) return;
  const [, written, using, engine = "", as = "as", namespace = ""] = words.map((word) =>
    analysis.open.known(word, span),
  );
  if (`${using} ${as}`.toLowerCase() !== "using as" || (words.length !== 4 && words.length !== 6))
    reject("bad-directive", span, "REGISTER 'path' USING language AS name");
  const prefix = namespace && `${namespace}.`;
  const language = ENGINES.get(engine.toLowerCase()) ?? engine.toLowerCase();
  const path = findSource(written, span, analysis.options.cwd);
  const { userCode } = analysis;
  userCode.namespaces.set(namespace, false);
  if (language === "typescript") {
    const file = paths.resolve(analysis.options.cwd ?? "", path);
    for (const name of userCode.typeScript.exportsOf(file, span))
      userCode.exports.set(prefix + name, { kind: "import", file, name });
  } else {
    const script = readScript(path, language, span, analysis);
    for (const [name, schema] of Object.entries(script.functions))
      userCode.functions.set(prefix + name, scriptFunction(prefix + name, schema, script, span));
  }
  userCode.namespaces.set(namespace, true);
}
