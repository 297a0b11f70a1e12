import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { needs } from "../support/programs.js";
import { COMMAND, lines, pigc, scratchFolder, storedText } from "../support/scripts.js";

const FILES = { n: "1\n2\n3\n", "in/m": "7\n" };

test("piped statements run in turn, with the macros, parameters and folder of earlier ones", (context) => {
  needs("bash", context);
  const folder = scratchFolder(FILES);
  const input = `%declare ONCE \`echo x >> calls; echo 1\`
DEFINE above(r, least) RETURNS kept {
  $kept = FILTER $r BY n > $least;
};
a = LOAD 'n' /* a comment;
  of two lines */
  AS (n:int); b = above(a, $ONCE);
dump b
STORE b INTO 'out';
cat out
mkdir gone
cd gone
cd ../in
rm ../gone
c = LOAD 'm';
DUMP c; quit
DUMP b;
`;
  const { stdout, stderr, status } = pigc(["-x", "local"], folder, { input });
  expect([lines(stdout), stderr, status]).toEqual([["(2)", "(3)", "2", "3", "(7)"], "", 0]);
  expect(storedText(path.join(folder, "out"))).toBe("2\n3\n");
  expect(fs.readFileSync(path.join(folder, "calls"), "utf8")).toBe("x\n");
});

test("errors don't end a pipe, and nothing gets the old rows of a failed statement", () => {
  const input = `a = LOAD 'n' AS (n:int);
b = LIMIT a 1;
a = FILTER a BY typo > 1;
DUMP a;
cd nowhere
DUMP b;
c = FILTER b BY`;
  const { stdout, stderr, status } = pigc([], scratchFolder(FILES), { input });
  expect(stdout).toBe("(1)\n");
  expect(stderr.match(/grunt:\d+/g)).toEqual(["grunt:3", "grunt:5", "grunt:7"]);
  expect(status).toBe(3);
});

/** Starts the shell on a terminal, which util-linux's `script` makes. */
function terminal(folder) {
  const child = spawn("script", ["-qec", `'${process.execPath}' '${COMMAND}'`, "/dev/null"], {
    cwd: folder,
    env: { ...process.env, HOME: folder, TERM: "xterm" },
  });
  onTestFinished(() => child.kill());
  let screen = "";
  child.stdout.on("data", (bytes) => (screen += bytes));
  return {
    ended: new Promise((resolve) => child.on("exit", resolve)),
    async type(keys, expected) {
      screen = "";
      child.stdin.write(keys);
      await expect.poll(() => screen, { timeout: 30_000 }).toMatch(expected);
    },
  };
}

test.runIf(process.platform === "linux")(
  "on a terminal it completes, remembers, and survives Ctrl-C",
  async (context) => {
    needs("script", context);
    const folder = scratchFolder(FILES);
    const { type, ended } = terminal(folder);
    await type("", "grunt> ");
    await type("numbers = LOAD 'n'\r", ">> ");
    await type("AS (amount:int);\r", "grunt> ");
    await type("numbers = FILTER numbers BY typo > 1;\r", /typo[^]*error[^]*grunt> /);
    await type("b = FOREACH num", "num");
    await type("\t", "bers");
    await type(" GENERATE am", "am");
    await type("\t", "ount");
    await type(";\rdump b\r", /\(3\)[^]*grunt> /);
    await type("sh echo started$((1 + 1)) && exec sleep 60\rmkdir waiting\r", "started2");
    await type("\x03", /stopped[^]*grunt> /);
    await type("dropped = \r", ">> ");
    await type("\x03", "grunt> ");
    await type("set fs.s3a.secret.key 'hush'\r", "grunt> ");
    await type("\x1b[A".repeat(5), "dump b");
    await type("\r", /\(3\)[^]*grunt> /);
    await type("\x04", "");
    expect(await ended).toBe(0);
    const history = fs.readFileSync(path.join(folder, ".pigc_history"), "utf8");
    expect(history).toContain("b = FOREACH numbers GENERATE amount;\n");
    expect(fs.existsSync(path.join(folder, "waiting"))).toBe(false);
    expect(history).not.toContain("hush");
  },
);
