export { compile, type Compiled, type CompileOptions } from "./compile.js";
export type { Diagnostic } from "./diagnostics/diagnostic.js";
export type { SourceMap } from "./emit/source-map.js";
export { renderDiagnostic } from "./diagnostics/render.js";
