import { reject } from "../diagnostics/diagnostic.js";
import type { SourceFile, Span } from "../diagnostics/span.js";
import { literal, prepared } from "../plan/build.js";
import { linesOf, type OutputSchema, type ScriptFile } from "./script-functions.js";

const paths = process.getBuiltinModule("node:path");

const LONGEST_START_MS = 5000;

/** As in Pig, the file's top level runs to set each `outputSchema`. It sees none of Node's own names. */
export function readJavaScript({ path, text }: SourceFile, span: Span): ScriptFile {
  const vm = process.getBuiltinModule("node:vm");
  const globals = vm.createContext(Object.create(null) as Record<string, unknown>);
  try {
    vm.runInContext("var print = () => {};", globals);
    vm.runInContext(text, globals, { filename: path, timeout: LONGEST_START_MS });
  } catch (error) {
    const line = /:(\d+)\n/.exec(String((error as Error | null)?.stack))?.[1];
    reject("bad-function-file", span, line ? `${path}:${line}` : path, String(error));
  }
  const functions: Record<string, OutputSchema> = {};
  for (const [name, value] of Object.entries(globals)) {
    if (typeof value !== "function" || name === "print") continue;
    const schema: unknown = Reflect.get(value, "outputSchema");
    functions[name] = typeof schema === "string" ? schema : null;
  }
  const file = paths.basename(path);
  const parts = [file, Object.keys(functions), linesOf(text)].map(literal);
  return {
    runtime: "javaScriptFunction",
    source: { ...prepared("javaScriptFile", ...parts), name: file },
    functions,
  };
}
