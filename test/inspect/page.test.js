// What `pigc inspect` does and leaves undone. test/services has the page in a browser.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { needs } from "../support/programs.js";
import { pigc, scratchFolder } from "../support/scripts.js";

function inspect(script, ...options) {
  const folder = scratchFolder({ "job.pig": script, "in/n": "1\n2\n3\n" });
  const result = pigc(["inspect", "job.pig", "-o", "page.html", ...options], folder);
  const page = () => fs.readFileSync(path.join(folder, "page.html"), "utf8");
  return { ...result, page, files: fs.readdirSync(folder, { recursive: true }).sort() };
}

test("--run stores nothing, runs no command, and shows what it can", () => {
  const script = `SET fs.s3a.secret.key 'hush';
    sh touch ran
    cd in
    a = LOAD '$FILE' AS (n:int);
    idle = FILTER a BY n > 1;
    STORE a INTO 'out';
    again = LOAD 'out';
    DUMP again;
    rm n`;
  const { stdout, stderr, status, files, page } = inspect(script, "--run", "-p", "FILE=n");
  expect(files).toEqual(["in", path.join("in", "n"), "job.pig", "page.html"]);
  expect([stdout, status]).toEqual(["", 1]);
  expect(stderr).toContain("job.pig:7");
  expect(
    page()
      .match(/<b>[^<]*/g)
      .map((count) => count.slice(3)),
  ).toEqual(["3 rows", "2 rows", "3 rows", "", ""]);
  expect(page()).toContain("No rows: ");
  expect(page()).not.toContain("hush");
});

test.each([
  ["%declare F `touch ran; echo in`\na = LOAD '$F';", "the parameter F"],
  ["a = LOAD 'in';\nb = STREAM a THROUGH `cat`;", "the STREAM at job.pig:2"],
])("--run refuses the command in %j", (script, cause) => {
  const { stderr, status, files } = inspect(script, "--run");
  expect(stderr).toContain(cause);
  expect(status).toBe(2);
  expect(files).not.toContain("ran");
});

test("--allow-commands lets STREAM run", (context) => {
  needs("bash", context);
  const { page } = inspect(
    "a = LOAD 'in';\nb = STREAM a THROUGH `head -1`;",
    "--run",
    "--allow-commands",
  );
  expect(page()).toContain("<b>1 row</b>");
});
