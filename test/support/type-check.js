import path from "node:path";
import ts from "typescript";
import { ROOT } from "./scripts.js";

function explicitAnys(file) {
  const found = [];
  const visit = (node) =>
    node.kind === ts.SyntaxKind.AnyKeyword
      ? void found.push(`${file.fileName}: any`)
      : ts.forEachChild(node, visit);
  visit(file);
  return found;
}

/** What `tsc --strict` says of emitted modules, and each `any` in them. They are given as texts by path. */
export function typeErrors(modules) {
  const options = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    allowJs: true,
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.Preserve,
    types: [],
    typeRoots: [path.join(ROOT, "node_modules/@types")],
    paths: { "pigc/runtime": [path.join(ROOT, "dist/runtime/index.d.ts")] },
  };
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (name) => modules.get(name) ?? readFile(name);
  const program = ts.createProgram([...modules.keys()], options, host);
  return [...modules.keys()].flatMap((name) => {
    const file = program.getSourceFile(name);
    const found = [
      ...program.getSyntacticDiagnostics(file),
      ...program.getSemanticDiagnostics(file),
    ];
    const describe = ({ start, messageText }) => {
      const line = file.text.split("\n")[file.getLineAndCharacterOfPosition(start).line];
      return `${name}: ${ts.flattenDiagnosticMessageText(messageText, " ")} in: ${line?.slice(0, 300)}`;
    };
    return [...found.map(describe), ...explicitAnys(file)];
  });
}
