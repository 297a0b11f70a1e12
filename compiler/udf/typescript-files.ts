// Reads the exports of users' modules. ts-morph takes long to load, so only a script that has some does.
import type * as Morph from "ts-morph";
import { reject } from "../diagnostics/diagnostic.js";
import type { Span } from "../diagnostics/span.js";
import { nearest } from "../diagnostics/suggest.js";
import { runtimeFile } from "../runtime-files.js";
import type { Imported } from "../plan/expressions.js";
import { readSource } from "../preprocess/read-source.js";

const paths = process.getBuiltinModule("node:path");

function newProject(): Morph.Project {
  const load = process.getBuiltinModule("node:module").createRequire(import.meta.url);
  const { Project, ts } = load("ts-morph") as typeof Morph;
  return new Project({
    compilerOptions: {
      strict: true,
      allowJs: true,
      allowImportingTsExtensions: true,
      noEmit: true,
      module: ts.ModuleKind.Preserve,
      lib: ["lib.es2023.d.ts"],
      types: [],
      paths: { "pigc/runtime": [runtimeFile("udf/api.d.ts")] },
    },
  });
}

export class TypeScriptFiles {
  private project?: Morph.Project;

  /** The user's own files that have been read, those that they import among them. */
  get filesRead(): string[] {
    const read = this.project?.getProgram().compilerObject.getSourceFiles() ?? [];
    return read
      .filter((file) => !file.isDeclarationFile)
      .map((file) => paths.resolve(file.fileName));
  }

  private open(file: string, span: Span): Morph.SourceFile {
    const project = (this.project ??= newProject());
    const shown = paths.relative("", file);
    const source =
      project.getSourceFile(file) ??
      project.createSourceFile(file, readSource(shown, file, span).text, { overwrite: true });
    const mistake = project.getProgram().getSyntacticDiagnostics(source).at(0);
    if (!mistake) return source;
    const text = mistake.getMessageText();
    return reject(
      "bad-function-file",
      span,
      `${shown}:${mistake.getLineNumber()}`,
      typeof text === "string" ? text : text.getMessageText(),
    );
  }

  exportsOf(file: string, span: Span): string[] {
    return this.open(file, span)
      .getExportSymbols()
      .map((symbol) => symbol.getName());
  }

  /** An export's type, and a node from which to look at the types within it. */
  typeOf({ file, name }: Imported, span: Span): { type: Morph.Type; node: Morph.Node } {
    const node = this.open(file, span);
    const symbol = node.getExportSymbols().find((one) => one.getName() === name);
    if (symbol) return { type: symbol.getTypeAtLocation(node), node };
    return reject(
      "unknown-export",
      span,
      paths.relative("", file),
      name,
      nearest(name, this.exportsOf(file, span)),
    );
  }
}
