import { Project, ts } from "ts-morph";
import { runtimeFile } from "./runtime-files.js";

/** The declaration file for a module's TypeScript. */
export function declarationsOf(code: string): string {
  const project = new Project({
    compilerOptions: {
      strict: true,
      declaration: true,
      skipLibCheck: true,
      types: [],
      module: ts.ModuleKind.NodeNext,
      paths: { "pigc/runtime": [runtimeFile("index.d.ts")] },
    },
  });
  const output = project
    .createSourceFile("module.mts", code)
    .getEmitOutput({ emitOnlyDtsFiles: true });
  return output.getOutputFiles()[0].getText();
}
