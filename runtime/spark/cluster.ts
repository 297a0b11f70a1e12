// A Spark application: driver.py under spark-submit, and the socket to it.
import type { ChildProcess } from "node:child_process";
import type { Socket } from "node:net";
import { fail, PigError, type Problem, systemCode } from "../errors.js";
import { fs } from "../files/local.js";
import { localPaths } from "../files/paths.js";
import DRIVER from "./driver.py";

/** Runs a stage. The reply is an outcome for each task, in order, or one failure. */
export interface StageRequest {
  readonly stage: number;
  /** For Spark's own pages and logs. */
  readonly title: string;
  readonly node: string;
  readonly bundle: string;
  /** In base64. */
  readonly orders: readonly string[];
  /** The tasks that read each block, and the stages that have made those blocks. */
  readonly shuffled: { readonly stages: number[]; readonly readers: Record<string, number[]> };
  /** The blocks that every task gets. */
  readonly shared: { readonly stages: number[]; readonly names: string[] };
}

type Reply = { readonly outcome: string } | { readonly failure: string };

interface Link {
  readonly socket: Socket;
  readonly lines: AsyncIterator<string>;
}

/** The sentence of a Java or Python trace that says what went wrong. */
function causeIn(trace: string): string | undefined {
  const causes = trace.matchAll(/^(?!\s).*?(?:Exception|Error)\b:? +(?!in thread)(\S.*)/gm);
  const messages = Array.from(causes, ([, message]) => message);
  return messages.find((message) => !message.startsWith("An error occurred while calling"));
}

export class Cluster {
  private readonly folder: string;
  private readonly log: string;
  private keepsLog = false;
  private submit?: { readonly child: ChildProcess; readonly ended: Promise<unknown> };
  private link?: Promise<Link>;
  private isIdle = true;
  private stages = 0;

  constructor(
    private readonly submitArguments: readonly string[],
    log?: string,
  ) {
    if (/(^| )--deploy-mode[ =]cluster/.test(submitArguments.join(" "))) {
      const hint = "leave out --deploy-mode, and start pigc on a machine that executors can reach";
      fail("bad-option", "pigc is the job's driver, so Spark must run in client mode", hint);
    }
    const temporary = process.getBuiltinModule("node:os").tmpdir();
    this.folder = fs.mkdtempSync(localPaths.join(temporary, "pigc-spark-"));
    this.log = log ?? localPaths.join(this.folder, "spark.log");
  }

  /** Spark tells files apart by their names alone. */
  saveBundle(code: string): string {
    const file = localPaths.join(this.folder, `job-${crypto.randomUUID()}.mjs`);
    fs.writeFileSync(file, code);
    return file;
  }

  nextStage(): number {
    return this.stages++;
  }

  private async start(): Promise<Link> {
    const events = process.getBuiltinModule("node:events");
    const [script, address] = ["pigc.py", "socket"].map((name) =>
      localPaths.join(this.folder, name),
    );
    fs.writeFileSync(script, DRIVER);
    const server = process.getBuiltinModule("node:net").createServer().listen(address);
    try {
      const args = [...this.submitArguments, "--deploy-mode", "client", script, address];
      const connected = await Promise.race([events.once(server, "connection"), this.spawn(args)]);
      const [socket] = (connected ?? this.failWith("Spark didn't start")) as [Socket];
      // A broken socket shows as the end of its lines.
      const input = socket.on("error", () => undefined).on("close", () => lines.close());
      const lines = process.getBuiltinModule("node:readline").createInterface({ input });
      return { socket, lines: lines[Symbol.asyncIterator]() };
    } finally {
      server.close();
    }
  }

  /** Resolves when spark-submit has ended. */
  private async spawn(args: string[]): Promise<void> {
    const { SPARK_HOME } = process.env;
    const program = SPARK_HOME ? localPaths.join(SPARK_HOME, "bin/spark-submit") : "spark-submit";
    const log = fs.openSync(this.log, "a");
    const { spawn } = process.getBuiltinModule("node:child_process");
    const child = spawn(program, args, { stdio: ["ignore", log, log] });
    fs.closeSync(log);
    const exited = process.getBuiltinModule("node:events").once(child, "exit");
    this.submit = { child, ended: exited.catch(() => undefined) };
    await exited.catch((error) => {
      if (systemCode(error) !== "ENOENT") throw error;
      fail(
        "spark-not-found",
        `--engine spark needs ${program}, which isn't ${SPARK_HOME ? "there" : "on the PATH"}`,
        "install Java 17 and Spark, as with `pip install pyspark`, or set SPARK_HOME to Spark's folder",
      );
    });
  }

  private failWith(what: string, trace?: string): never {
    this.keepsLog = this.log.startsWith(this.folder) && !this.submit?.child.killed;
    const cause = causeIn(
      trace ?? (fs.statSync(this.log).isFile() ? fs.readFileSync(this.log, "utf8") : ""),
    );
    return fail("spark-failed", cause ? `${what}: ${cause}` : what, `Spark's log is ${this.log}`);
  }

  /** Starts Spark if this is the first stage, and yields the tasks' outcomes in order. */
  async *runStage(request: StageRequest): AsyncGenerator<Buffer> {
    this.isIdle = false;
    const { socket, lines } = await (this.link ??= this.start());
    socket.write(`${JSON.stringify(request)}\n`);
    for (let left = request.orders.length; left > 0; left--) {
      const line = await lines.next();
      if (line.done) this.failWith("Spark ended before the job did");
      const reply = JSON.parse(line.value) as Reply;
      this.isIdle = "failure" in reply || left === 1;
      if ("failure" in reply) this.explain(reply.failure);
      yield Buffer.from(reply.outcome, "base64");
    }
  }

  private explain(trace: string): never {
    const [, problem] = /<pigc:([\da-f]+)>/.exec(trace) ?? [];
    if (!problem) this.failWith("Spark gave up", trace);
    throw new PigError(JSON.parse(Buffer.from(problem, "hex").toString()) as Problem);
  }

  /** Lets Spark drop all blocks. */
  endBatch(): void {
    this.link?.then(({ socket }) => socket.write("null\n")).catch(() => undefined);
  }

  /** Ends the application. A stage that is running fails. */
  async stop(): Promise<void> {
    if (!this.isIdle) this.submit?.child.kill();
    (await this.link?.catch(() => undefined))?.socket.destroy();
    await this.submit?.ended;
  }

  async close(): Promise<void> {
    await this.stop();
    if (!this.keepsLog) fs.rmSync(this.folder, { recursive: true, force: true });
  }
}
