// Polls, which works alike on every system and with editors that save by renaming.
const fs = process.getBuiltinModule("node:fs");

const POLL_MS = 200;

function stampOf(file: string): string {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  return `${stats?.mtimeMs} ${stats?.size}`;
}

/** Makes a script's output, and gives the other files that it came from. */
type Build = (script: string) => Promise<readonly string[]>;

/** Builds each script now, and again whenever it or one of its files changes. It never ends. */
export async function watch(listScripts: () => string[], build: Build): Promise<never> {
  const stampsByScript = new Map<string, Map<string, string>>();
  for (let listed = ""; ; await new Promise((resolve) => setTimeout(resolve, POLL_MS))) {
    const scripts = listScripts();
    // A new file may be the import that another script was missing.
    if (listed !== (listed = scripts.join("\n"))) stampsByScript.clear();
    for (const script of scripts) {
      const known = stampsByScript.get(script);
      if (known && [...known].every(([file, stamp]) => stampOf(file) === stamp)) continue;
      // Stamps from before the build also show a change that is made during it.
      const before = new Map(
        [script, ...(known?.keys() ?? [])].map((file) => [file, stampOf(file)]),
      );
      const files = [script, ...(await build(script))];
      stampsByScript.set(
        script,
        new Map(files.map((file) => [file, before.get(file) ?? stampOf(file)])),
      );
    }
  }
}
