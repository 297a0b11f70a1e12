// A Python process that a task can ask synchronously, as its stage function must.
import { fail, systemCode } from "../errors.js";
import type { Task } from "../execute/contracts.js";
import { ByteWriter } from "../values/byte-writer.js";
import { PYTHON_HOST } from "./python-host.js";

export const PYTHON_SETTING = "pigc.python";
export const PYTHON_HINT = `install Python 3, or name it with \`-D ${PYTHON_SETTING}=PATH\` or the variable PIGC_PYTHON`;

const READ_BYTES = 64 * 1024;

export function pythonCommand(setting: string | undefined): string {
  return setting ?? process.env.PIGC_PYTHON ?? "python3";
}

/** Two pipes, each as its reading and its writing end. Node's own pipes can't be waited on in place. */
function openPipes(): [read: number, write: number][] {
  const fs = process.getBuiltinModule("node:fs");
  const folder = fs.mkdtempSync(`${process.getBuiltinModule("node:os").tmpdir()}/pigc-`);
  try {
    const names = [`${folder}/requests`, `${folder}/replies`];
    process.getBuiltinModule("node:child_process").execFileSync("mkfifo", names);
    return names.map((name) => {
      // While this is open, neither end waits for the other.
      const both = fs.openSync(name, "r+");
      const ends: [number, number] = [fs.openSync(name, "r"), fs.openSync(name, "w")];
      fs.closeSync(both);
      return ends;
    });
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

export class PythonProcess {
  private readonly fs = process.getBuiltinModule("node:fs");
  private readonly requests: number;
  private readonly replies: number;
  private readonly reply = new ByteWriter(READ_BYTES);

  constructor({ settings }: Task) {
    const command = pythonCommand(settings.get(PYTHON_SETTING));
    const [[theirInput, requests], [replies, theirOutput]] = openPipes();
    [this.requests, this.replies] = [requests, replies];
    // What a function prints is not data, so it goes to standard error.
    const child = process
      .getBuiltinModule("node:child_process")
      .spawn(command, ["-c", PYTHON_HOST], {
        stdio: ["ignore", 2, 2, theirInput, theirOutput],
      });
    child.on("error", () => undefined);
    for (const end of [theirInput, theirOutput]) this.fs.closeSync(end);
    if (child.pid !== undefined) return;
    this.close();
    fail("no-python", `the Python interpreter \`${command}\` can't be started`, PYTHON_HINT);
  }

  send(bytes: Uint8Array): void {
    try {
      for (let done = 0; done < bytes.length;)
        done += this.fs.writeSync(this.requests, bytes, done);
    } catch (error) {
      // `receive` reports that the process has ended.
      if (systemCode(error) !== "EPIPE") throw error;
    }
  }

  /** Waits for one line of JSON. */
  receive(): unknown {
    const { reply } = this;
    reply.length = 0;
    do {
      reply.reserve(READ_BYTES);
      const count = this.fs.readSync(this.replies, reply.bytes, reply.length, READ_BYTES, null);
      if (count === 0)
        fail(
          "function-failed",
          "the Python process ended without an answer",
          "see what it printed above, and check that it is Python 3",
        );
      reply.length += count;
    } while (reply.bytes[reply.length - 1] !== 0x0a);
    return JSON.parse(reply.bytes.toString(undefined, 0, reply.length));
  }

  /** The process ends when its input does. */
  close(): void {
    this.fs.closeSync(this.requests);
    this.fs.closeSync(this.replies);
  }
}
