import { EXIT } from "../../runtime/execute/main.js";
import type { Diagnostic } from "./diagnostic.js";
import { renderDiagnostic } from "./render.js";

export function setExitCodeFor(diagnostics: readonly Diagnostic[]): void {
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  // A file that only the command line names has no place in a script.
  const isWrongCall = errors.some(({ code, place }) => code === "unreadable-file" && !place);
  if (errors.length > 0) process.exitCode = isWrongCall ? EXIT.wrongCall : EXIT.wrongScript;
}

export function printDiagnostics(diagnostics: readonly Diagnostic[]): void {
  if (diagnostics.length > 0) process.stderr.write(diagnostics.map(renderDiagnostic).join("\n"));
  setExitCodeFor(diagnostics);
}
