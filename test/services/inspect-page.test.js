// The page of `pigc inspect`, in a real browser.
import { execSync } from "node:child_process";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { FILES, RELATIONS } from "../inspect/shop.js";
import { pigc, scratchFolder } from "../support/scripts.js";

let browser;

beforeAll(async () => {
  browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
    args: ["--disable-background-networking", "--disable-component-update", "--disable-sync"],
  });
});

afterAll(() => browser?.close());

async function open(files, ...options) {
  const folder = scratchFolder(files);
  const { stderr } = pigc(["inspect", "job.pig", "-o", "page.html", ...options], folder);
  expect(stderr).toBe("");
  const page = await browser.newPage({ viewport: { width: 1400, height: 700 } });
  const [requests, errors] = [[], []];
  page.on("request", (request) => requests.push(request.url()));
  page.on("console", (message) => errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(pathToFileURL(path.join(folder, "page.html")).href);
  const lit = async (pane) => (await page.locator(`#${pane} .lit`).allTextContents()).join("\n");
  return { page, requests, errors, lit };
}

test("pointing at any pane lights up the statement in the others, and brings it into view", async () => {
  const { page, requests, errors, lit } = await open(
    { ...FILES, "job.pig": `${RELATIONS}DUMP best;` },
    "--run",
  );
  await page.hover("#script li:has-text('sorted = ')");
  expect(await lit("module")).toContain("sorted.key.descending();");
  expect(await lit("module")).not.toContain("joined");
  expect(await lit("plan")).toMatch(/sorted = ORDER\s+2 rows/);
  expect(await lit("relations")).toMatch(/totallong\s*Oslo9Lima7/);
  for (const pane of ["module", "relations"]) {
    const [line, frame] = await Promise.all(
      [".lit", ".pane"].map((part) => page.locator(`#${pane} ${part}`).first().boundingBox()),
    );
    expect(line.y).toBeGreaterThanOrEqual(frame.y);
    expect(line.y).toBeLessThan(frame.y + frame.height);
  }
  await page.hover("#module li:has-text('users.int(1)')");
  expect(await lit("script")).toBe("joined = JOIN events BY user, users BY user;");
  await page.hover("#plan .node:has-text('users = LOAD')");
  expect(await lit("relations")).toContain("pruned: converts only user, age");
  expect(await page.locator("#plan .edge").count()).toBe(8);
  expect([requests.length, errors]).toEqual([1, []]);
});

test("a macro's statements light up in the file that they are in", async () => {
  const { page, lit } = await open({
    "job.pig": "IMPORT 'macros.pig';\na = LOAD 'x' AS (n:int);\nb = big(a);\nDUMP b;",
    "macros.pig": "DEFINE big(r) RETURNS kept {\n  $kept = FILTER $r\n    BY n > 99;\n};",
  });
  await page.hover("#module li:has-text('<= 99')");
  expect(await lit("script")).toBe("  $kept = FILTER $r\n    BY n > 99;");
});

test("markup in a script or in data stays text", async () => {
  const text = `</script></td><b id="made">&amp;</b>`;
  const script = `-- ${text}\na = LOAD 'x' AS (s:chararray);\nb = FILTER a BY s == '${text}';\nDUMP b;`;
  const { page, errors } = await open({ "job.pig": script, x: `${text}\n` }, "--run");
  expect(await page.locator("#made").count()).toBe(0);
  expect(await page.locator("#relations td").allTextContents()).toEqual([text, text]);
  expect((await page.locator("#script li").allTextContents()).join("\n")).toBe(script);
  expect(errors).toEqual([]);
});
