// Reads the exports of users' modules. ts-morph takes long to load, so only a question that is new does.
import type * as Morph from "ts-morph";
import { reject } from "../diagnostics/diagnostic.js";
import type { Span } from "../diagnostics/span.js";
import { nearest } from "../diagnostics/suggest.js";
import { runtimeFile } from "../runtime-files.js";
import type { Imported } from "../plan/expressions.js";
import { readSource } from "../preprocess/read-source.js";
import { AnswerCache } from "./answer-cache.js";
import { ExportedType } from "./exported-type.js";

const paths = process.getBuiltinModule("node:path");

const apiFile = () => runtimeFile("udf/api.d.ts");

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
      paths: { "pigc/runtime": [apiFile()] },
    },
  });
}

interface Contents {
  readonly exports: string[];
  /** The user's own files in the whole project. */
  readonly files: string[];
}

export class TypeScriptFiles {
  private project?: Morph.Project;
  private readonly cache = new AnswerCache();
  /** The exports of each file, in the order in which the script has named them. */
  private readonly opened = new Map<string, string[]>();
  /** The user's own files that have been read, those that they import among them. */
  filesRead: string[] = [];

  /** One file's types can depend on the globals of another, so the project has all opened ones. */
  private source(file: string): Morph.SourceFile {
    if (!this.project) {
      this.project = newProject();
      this.cache.watch(this.project.getFileSystem());
    }
    for (const other of this.opened.keys()) this.project.addSourceFileAtPath(other);
    return this.project.addSourceFileAtPath(file);
  }

  private contentsOf(file: string, span: Span): Contents {
    const source = this.source(file);
    const program = source.getProject().getProgram();
    const files = program.compilerObject
      .getSourceFiles()
      .filter(({ isDeclarationFile }) => !isDeclarationFile)
      .map(({ fileName }) => paths.resolve(fileName));
    const mistake = program.getSyntacticDiagnostics(source).at(0);
    if (!mistake) return { files, exports: source.getExportSymbols().map((one) => one.getName()) };
    // The file stays in the project, which the cache then has no name for.
    this.cache.turnOff();
    this.filesRead = files;
    const text = mistake.getMessageText();
    return reject(
      "bad-function-file",
      span,
      `${paths.relative("", file)}:${mistake.getLineNumber()}`,
      typeof text === "string" ? text : text.getMessageText(),
    );
  }

  exportsOf(file: string, span: Span): string[] {
    const known = this.opened.get(file);
    if (known) return known;
    // For its message, if the file can't be read.
    readSource(paths.relative("", file), file, span);
    this.cache.turnTo([process.cwd(), apiFile(), ...this.opened.keys(), file]);
    const { exports, files } = this.cache.answer("contents", () => this.contentsOf(file, span));
    this.opened.set(file, exports);
    this.filesRead = files;
    return exports;
  }

  typeOf({ file, name }: Imported, span: Span): ExportedType {
    const names = this.exportsOf(file, span);
    if (!names.includes(name))
      reject("unknown-export", span, paths.relative("", file), name, nearest(name, names));
    return new ExportedType({
      answer: (question, find) => this.cache.answer(JSON.stringify([file, name, question]), find),
      find: () => {
        const node = this.source(file);
        const symbol =
          node.getExportSymbols().find((one) => one.getName() === name) ??
          reject("unknown-export", span, paths.relative("", file), name, undefined);
        return { type: symbol.getTypeAtLocation(node), node };
      },
    });
  }
}
