import { fail } from "../errors.js";

/** pigc's version without its last part. Modules and runtimes that agree in this fit each other. */
export const VERSION = "0.2";

/** The first thing that a module does, since its next line may use something that isn't there. */
export function requireVersion(compiledBy: string): void {
  if (compiledBy === VERSION) return;
  fail(
    "version-mismatch",
    `this module was compiled by pigc ${compiledBy}, and the installed runtime is ${VERSION}: recompile its script`,
    `run \`pigc compile\` again, or install pigc ${compiledBy}`,
  );
}
