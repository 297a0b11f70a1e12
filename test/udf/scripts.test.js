// Functions in JavaScript and Python.
import path from "node:path";
import { compile } from "pigc";
import { beforeEach, describe, expect, test } from "vitest";
import { needs } from "../support/programs.js";
import { runScript, scratchFolder } from "../support/scripts.js";
import { typeErrors } from "../support/type-check.js";

const DATA = { "in.txt": '1\tfig\t30\n2\t"plüm\\\t\n3\tlime\t9007199254740993\n' };
const LOAD = "a = LOAD 'in.txt' AS (id:int, name:chararray, n:long);\n";

describe("JavaScript", () => {
  const run = (code, calls) =>
    runScript(
      `REGISTER 'f.js' USING javascript AS my;\n${LOAD}b = FOREACH a GENERATE ${calls}; DUMP b;`,
      { ...DATA, "f.js": code },
    );

  test("results have their declared types, and longs stay exact", async () => {
    const code = `next.outputSchema = "n:int"; function next(n) { with (Math) return abs(n) + 1; }
      var same = function (n) { return n; }; same.outputSchema = "n:long";
      both.outputSchema = "a:int, b:chararray"; function both(n) { return { b: n, a: '7' }; }
      function plain(n) { return n / 2; }`;
    const { rows } = await run(code, "my.next(id), my.same(n), my.both(id), my.plain(id)");
    expect(rows).toEqual(["(2,30,(7,1),0.5)", "(3,,(7,2),1)", "(4,9007199254740993,(7,3),1.5)"]);
  });

  test("failures name the file's line", async () => {
    await expect(run("function f(n) {\n  return n.a.b;\n}", "my.f(id)")).rejects.toThrow(
      "my.f(1) failed at f.js:2: TypeError",
    );
    await expect(run("\nfunction f( {", "my.f(id)")).rejects.toThrow(
      /^[^\n]*f.js:2 can't be used: SyntaxError(?![^]*error\[)/,
    );
    await expect(
      run('f.outputSchema = "n:int"; function f(n) { return n / 2; }', "my.f(id)"),
    ).rejects.toThrow("0.5 doesn't fit the type int");
  });
});

describe("Python", () => {
  beforeEach((context) => needs("python3", context));

  const FILES = {
    ...DATA,
    "helper.py": "def shout(word): return word.upper()",
    "f.py": `from pig_util import outputSchema
import helper
@outputSchema("word:chararray")
def shout(word):
    return helper.shout(word)
@outputSchema("n:long")
def half(n):
    return n / 2
@outputSchema("letters:{(letter:chararray)}")
def letters(word):
    return [letter for letter in word[:2]]
@outputSchemaFunction("like")
def same(value): return value
@schemaFunction("like")
def like(input): return input
def shown(*values): return repr(values)
def untyped(): return (1, 2.0, [1], {"k": None}, b"x", True)
`,
  };
  const script = (statements, language = "jython") =>
    `REGISTER 'f.py' USING ${language} AS py;\n${LOAD}${statements}`;
  const EVERY_PLACE = script(`b = FILTER a BY id != 1 AND py.half(id) == 1;
    c = FOREACH b GENERATE py.shout(py.shout(name)), (n IS NULL ? -1L : py.half(n)), FLATTEN(py.letters(name)); DUMP c;
    g = GROUP a BY py.half(id);
    d = FOREACH g { odd = FILTER a BY py.half(id) * 2 != id; GENERATE group, py.same(odd.(id, n)); }; DUMP d;`);

  test.for([true, false])("functions can be called anywhere (batched: %s)", async (optimize) => {
    const { rows } = await runScript(EVERY_PLACE, FILES, { compile: { optimize } });
    expect(rows).toEqual([
      '("PLÜM\\,-1,")',
      '("PLÜM\\,-1,p)',
      "(LIME,4503599627370496,l)",
      "(LIME,4503599627370496,i)",
      "(0,{(1,30)})",
      "(1,{(3,9007199254740993)})",
    ]);
  });

  test("the module passes tsc --strict", async () => {
    const folder = scratchFolder(FILES);
    const { code } = await compile("job.pig", { source: EVERY_PLACE, cwd: folder, format: false });
    expect(code).toContain("pig.batchedCalls(");
    expect(typeErrors(new Map([[path.join(folder, "job.ts"), code]]))).toEqual([]);
  });

  test("values keep their types both ways", async () => {
    const values = "1.0, (id, name), {(id)}, ['k'#true], 1.10BD";
    const at = "ToDate('2020-01-02T03:04:05.678+02:00')";
    const { rows } = await runScript(
      script(
        `b = LIMIT a 1; c = FOREACH b GENERATE py.shown(${values}), py.same(${at}), py.untyped(); DUMP c;`,
      ),
      FILES,
    );
    expect(rows).toEqual([
      "((1.0, (1, 'fig'), [(1,)], {'k': True}, Decimal('1.10')),2020-01-02T03:04:05.678+02:00,(1,2.0,{(1)},[k#],x,true))",
    ]);
  });

  test("many blocks keep their order on several threads", async () => {
    const ids = Array.from({ length: 40_000 }, (_, i) => i);
    const options = { threads: 2, settings: { "pigc.split.bytes": "10000" } };
    const { rows } = await runScript(
      script("b = FOREACH a GENERATE id, py.half(id); DUMP b;"),
      { ...FILES, "in.txt": ids.map((id) => `${id}\t\t\n`).join("") },
      options,
    );
    expect(rows).toEqual(ids.map((id) => `(${id},${id >> 1})`));
  });

  test("failures say what and where", async () => {
    const call = (argument) => `b = FOREACH a GENERATE py.half(${argument}); DUMP b;`;
    await expect(runScript(script(call("n")), FILES)).rejects.toMatchObject({
      message: expect.stringContaining("py.half(None) failed at f.py:8: TypeError"),
      statement: "script.pig:3",
    });
    await expect(runScript(script(call("id"), "streaming_python"), FILES)).rejects.toThrow(
      "0.5 doesn't fit the type long",
    );
    await expect(
      runScript(script(call("id")), { "f.py": "def half(n):\n  print 'n'" }),
    ).rejects.toThrow(/f.py:2 isn't valid Python 3[^]*Python 2 syntax/);
    await expect(
      runScript(script(call("id")), { ...DATA, "f.py": "import os\ndef half(n): os._exit(3)" }),
    ).rejects.toThrow("the Python process ended");
    const settings = { "pigc.python": "no-such-python" };
    await expect(runScript(script(call("id")), FILES, { settings })).rejects.toMatchObject({
      code: "no-python",
    });
    await expect(runScript(script(call("id")), FILES, { compile: { settings } })).rejects.toThrow(
      "error[no-python]",
    );
  });
});
