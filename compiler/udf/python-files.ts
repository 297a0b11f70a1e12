import { PYTHON_HINT, pythonCommand } from "../../runtime/udf/python-process.js";
import { reject } from "../diagnostics/diagnostic.js";
import type { SourceFile, Span } from "../diagnostics/span.js";
import { literal, prepared } from "../plan/build.js";
import { linesOf, type ScriptFile } from "./script-functions.js";

const paths = process.getBuiltinModule("node:path");

/** Prints the `Outline` of the code on its input, without running that. */
const OUTLINE = `
import ast, json, sys
if sys.version_info < (3, 8): sys.exit("it is older than Python 3.8")
try: tree = ast.parse(sys.stdin.buffer.read().decode())
except SyntaxError as error: sys.exit(json.dump({"mistake": [error.lineno, error.msg]}, sys.stdout))
constants = {target.id: node.value for node in tree.body if isinstance(node, ast.Assign)
             for target in node.targets if isinstance(target, ast.Name)}
functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}

def text(node):
    node = constants.get(getattr(node, "id", None), node)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        return text(node.left) and text(node.right) and text(node.left) + text(node.right)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None

def mark(function, name):
    for call in function.decorator_list:
        if isinstance(call, ast.Call) and name in (getattr(call.func, "id", 0), getattr(call.func, "attr", 0)):
            return next(iter(call.args + [keyword.value for keyword in call.keywords]), None)

def schema(function):
    declared, delegate = mark(function, "outputSchema"), mark(function, "outputSchemaFunction")
    if not declared and not delegate: return None
    other = delegate and functions.get(text(delegate))
    returns = [node.value for node in ast.walk(other) if isinstance(node, ast.Return)] if other else []
    if len(returns) == 1:
        declared = returns[0]
        if [getattr(declared, "id", 0)] == [one.arg for one in other.args.args]: return {"how": "as its input"}
    return text(declared) or {"how": "computed"}

imports = [name.name for node in ast.walk(tree) if isinstance(node, ast.Import) for name in node.names]
imports += [node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) and node.module]
json.dump({"functions": {name: schema(node) for name, node in functions.items()}, "imports": imports}, sys.stdout)
`;

interface Outline {
  readonly mistake?: [line: number, reason: string];
  readonly functions: ScriptFile["functions"];
  readonly imports: readonly string[];
}

export interface PythonOptions {
  readonly interpreter: string | undefined;
  readonly jython: boolean;
  /** Reads a file in the same folder, if there is one. */
  readBeside(name: string): SourceFile | undefined;
}

function outlineOf({ path, text }: SourceFile, interpreter: string, span: Span): Outline {
  const { error, status, stdout, stderr } = process
    .getBuiltinModule("node:child_process")
    .spawnSync(interpreter, ["-I", "-c", OUTLINE], { input: text, encoding: "utf8" });
  if (status !== 0) {
    const reason =
      status === null && error ? "it can't be started" : (linesOf(stderr).at(-1) ?? "");
    reject("no-python", span, interpreter, reason, PYTHON_HINT);
  }
  const outline = JSON.parse(stdout) as Outline;
  if (outline.mistake)
    reject("not-python-3", span, `${path}:${outline.mistake[0]}`, outline.mistake[1]);
  return outline;
}

export function readPython(script: SourceFile, options: PythonOptions, span: Span): ScriptFile {
  const interpreter = pythonCommand(options.interpreter);
  const { functions, imports } = outlineOf(script, interpreter, span);
  const helpers = new Map<string, string[]>();
  const wanted = new Set(imports);
  for (const name of wanted) {
    const helper = name === "pig_util" ? undefined : options.readBeside(`${name}.py`);
    if (!helper) continue;
    helpers.set(name, linesOf(helper.text));
    for (const other of outlineOf(helper, interpreter, span).imports) wanted.add(other);
  }
  const file = paths.basename(script.path);
  const source = literal({
    file,
    jython: options.jython,
    lines: linesOf(script.text),
    helpers: Object.fromEntries(helpers),
  });
  return {
    runtime: "pythonFunction",
    source: { ...prepared("pythonFile", source), name: file },
    functions,
  };
}
