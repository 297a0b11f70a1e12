// Keeps the manual true: its examples compile and print what it shows, and its links lead somewhere.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import {
  COMMAND,
  importScript,
  lines,
  pigc,
  ROOT,
  runScript,
  scratchFolder,
} from "./support/scripts.js";

const BLOCK = /^```(\w+)\n(.*?)^```\n(?=\n```text\n(.*?)^```|)/gms;

const read = (file) => fs.readFileSync(path.resolve(ROOT, file), "utf8");
const pagesIn = (folder) =>
  fs
    .readdirSync(path.join(ROOT, folder))
    .filter((name) => name.endsWith(".md"))
    .map((name) => path.posix.join(folder, name));

const PAGES = [".", "docs", "samples/app"].flatMap(pagesIn);
const SCRIPT = read("samples/word-count/word-count.pig");
const DATA = { "lines.txt": read("samples/word-count/lines.txt") };

/** Each block of code in a language. `shown` is the text block right after it, if there is one. */
function examples(language, pages = PAGES) {
  return pages.flatMap((page) =>
    [...read(page).matchAll(BLOCK)]
      .filter((match) => match[1] === language)
      .map(({ 2: code, 3: shown, input, index }) => {
        const line = input.slice(0, index).split("\n").length;
        return { place: `${page}:${line}`, page, code, shown };
      }),
  );
}

/** A page's examples can use the word count's data, and the functions that the page defines. */
function folderFor(page) {
  const functions = examples("ts", [page]).filter(({ code }) => code.startsWith("// udfs.ts\n"));
  return scratchFolder({ ...DATA, "udfs.ts": functions.map(({ code }) => code).join("") });
}

/** What some commands print. They must all succeed. */
function shell(commands, cwd) {
  const script = `pigc() { node "$PIGC" "$@"; }\n${commands.replaceAll("npx pigc", "pigc")}`;
  const options = { cwd, encoding: "utf8", env: { ...process.env, PIGC: COMMAND } };
  const { status, stdout, stderr } = spawnSync("bash", ["-ec", script], options);
  expect(status, stderr).toBe(0);
  return stdout;
}

const prose = (page) => read(page).replace(BLOCK, "");

/** As GitHub spells them. */
const anchorsOf = (page) =>
  Array.from(prose(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.for(examples("pig").filter(({ shown }) => !shown))(
  "the script at $place compiles",
  async ({ page, code }) => {
    expect((await importScript(code, folderFor(page))).diagnostics).toEqual([]);
  },
);

test.for(examples("pig").filter(({ shown }) => shown))(
  "the script at $place gives the rows or the error shown",
  async ({ page, code, shown }) => {
    const printed = await runScript(code, {}, { folder: folderFor(page) }).then(
      ({ stdout }) => stdout,
      ({ message }) => message,
    );
    expect(printed).toBe(shown);
  },
);

test.for(examples("console"))("the commands at $place print what is shown", ({ code }) => {
  const commands = code.match(/(?<=^\$ ).*/gm).join("\n");
  expect(shell(commands, ROOT)).toBe(code.replace(/^\$ .*\n/gm, ""));
});

test("the README shows the word count's script, and a part of its module", () => {
  const unindented = (code) => code.replace(/^ +/gm, "");
  const [[script], [excerpt]] = ["pig", "ts"].map((language) => examples(language, ["README.md"]));
  expect(script.code).toBe(SCRIPT);
  expect(unindented(read("samples/word-count/word-count.ts"))).toContain(unindented(excerpt.code));
});

test("the README's first command runs a sample, once pigc is built", () => {
  const [command] = lines(examples("sh", ["README.md"])[0].code);
  expect(lines(shell(command.replace(/^(npm [^&]+&& )+/, ""), ROOT))).toContain("(pig,1)");
});

test("the README's commands for a project write what they promise", () => {
  const folder = scratchFolder({ ...DATA, "job.pig": SCRIPT, "pig/job.pig": SCRIPT });
  shell(examples("sh", ["README.md"])[1].code, folder);
  expect(fs.readdirSync(folder)).toEqual(
    expect.arrayContaining(["job.ts", "job.mjs", "page.html"]),
  );
});

test("the README lists every page of the manual", () => {
  expect(pagesIn("docs").filter((page) => !read("README.md").includes(`](${page})`))).toEqual([]);
});

test.for(["run", "check", "compile", "inspect"])("the manual has every option of %s", (command) => {
  const documented = pagesIn("docs").flatMap((page) => read(page).match(/--[a-z-]+/g) ?? []);
  const options = pigc([command, "--help"], ROOT).stdout.match(/--[a-z-]+/g);
  expect(options.filter((option) => !documented.includes(option))).toEqual([]);
});

test.for(PAGES)("the links in %s lead somewhere", (page) => {
  const links = prose(page).match(/(?<=\]\()(?!https?:)[^)]+/g) ?? [];
  const broken = links.filter((link) => {
    const [file, anchor] = link.split("#");
    const target = path.join(ROOT, file ? path.join(path.dirname(page), file) : page);
    return !fs.existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});
