export { compile, type Compiled, type CompileOptions } from "./compile.js";
export type { Diagnostic } from "./diagnostics/diagnostic.js";
export { renderDiagnostic } from "./diagnostics/render.js";
