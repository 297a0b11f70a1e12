import type { ClientRequest, IncomingMessage } from "node:http";
import { fail, messageOf } from "../../errors.js";
import { joined } from "../bytes.js";
import { mountHint } from "../drivers.js";
import { HTTP_ADDRESS } from "./name-nodes.js";
import { LONGEST_SILENCE_MS } from "./ranged-input.js";

interface Exchange {
  readonly request: ClientRequest;
  readonly response: Promise<IncomingMessage>;
}

/** Starts a request. The caller writes its body and ends it. */
export function startRequest(method: string, url: string): Exchange {
  const http = process.getBuiltinModule(url.startsWith("https:") ? "node:https" : "node:http");
  const headers = { "content-type": "application/octet-stream" };
  // A kept connection may have been closed while a stage held the thread, so none is kept.
  const request = http.request(url, { method, headers, agent: false, timeout: LONGEST_SILENCE_MS });
  const response = new Promise<IncomingMessage>((resolve, reject) => {
    request.on("response", resolve).on("error", reject);
    request.on("timeout", () => request.destroy(new Error("it stopped answering")));
  });
  return { request, response };
}

function send(method: string, url: string): Promise<IncomingMessage> {
  const { request, response } = startRequest(method, url);
  request.end();
  return response;
}

/** Node gives an error without a message when every address of a host has refused. */
const causeOf = (error: unknown) => messageOf(error) || String((error as { code?: string }).code);

export function failAtDataNode(path: string, url: string, error: unknown): never {
  const message = `can't reach the DataNode ${new URL(url).host} for ${path}: ${causeOf(error)}`;
  return fail("unreachable", message);
}

async function readRefusal(response: IncomingMessage) {
  const body = (await joined(response)).toString();
  const status = `HTTP ${response.statusCode} ${response.statusMessage}`;
  try {
    const { RemoteException } = JSON.parse(body) as Record<string, Record<string, string>>;
    return { exception: RemoteException.exception, cause: RemoteException.message.split("\n")[0] };
  } catch {
    const kerberos = response.statusCode === 401 ? ", and pigc doesn't have Kerberos" : "";
    return { cause: status + kerberos };
  }
}

export async function expectSuccess(path: string, response: IncomingMessage) {
  if ((response.statusCode ?? 0) < 300) return response;
  return fail("file-error", `HDFS refused ${path}: ${(await readRefusal(response)).cause}`);
}

export function userName(): string {
  return process.env.HADOOP_USER_NAME ?? process.getBuiltinModule("node:os").userInfo().username;
}

/** Sends WebHDFS operations to whichever of a cluster's NameNodes is active. */
export class WebHdfsClient {
  constructor(
    private readonly server: string,
    private readonly nameNodes: readonly string[],
  ) {}

  /** Null if the path doesn't exist. */
  private async ask(method: string, path: string, query: Record<string, string>) {
    const inside = path.slice(this.server.length).split("/").map(encodeURIComponent).join("/");
    const search = new URLSearchParams({ ...query, "user.name": userName() }).toString();
    const tried = [];
    for (const nameNode of this.nameNodes) {
      const url = `${nameNode}/webhdfs/v1${inside || "/"}?${search}`;
      const response = await send(method, url).catch(causeOf);
      if (typeof response === "string") {
        tried.push(`${nameNode} (${response})`);
        continue;
      }
      if ((response.statusCode ?? 0) < 400) return response;
      const { exception, cause } = await readRefusal(response);
      if (exception === "FileNotFoundException") return null;
      if (exception && exception !== "StandbyException") {
        fail("file-error", `HDFS refused ${path}: ${cause}`);
      }
      tried.push(`${nameNode} (${cause})`);
    }
    return fail(
      "unreachable",
      `can't reach ${path} through WebHDFS at ${tried.join(" or ")}`,
      `set ${HTTP_ADDRESS} to the NameNode's web address; ${mountHint(this.server)}`,
    );
  }

  private async demand(method: string, path: string, query: Record<string, string>) {
    return (await this.ask(method, path, query)) ?? fail("file-error", `${path} doesn't exist`);
  }

  /** The operation's answer, or null if the path doesn't exist. */
  async get<T>(path: string, op: string): Promise<T | null> {
    const response = await this.ask("GET", path, { op });
    return response && (JSON.parse((await joined(response)).toString()) as T);
  }

  async change(method: string, path: string, query: Record<string, string>): Promise<void> {
    (await this.demand(method, path, query)).resume();
  }

  /** The DataNode's URL to which the NameNode sends the writing of a file. */
  async locateNewFile(path: string): Promise<string> {
    const response = (await this.demand("PUT", path, { op: "CREATE" })).resume();
    return response.headers.location ?? fail("file-error", `HDFS named no DataNode for ${path}`);
  }

  async read(path: string, start: number, end: number): Promise<IncomingMessage> {
    const query = { op: "OPEN", offset: String(start), length: String(end - start) };
    const response = await this.demand("GET", path, query);
    // A gateway such as HttpFS sends the bytes itself.
    const { location } = response.headers;
    if (!location) return response;
    response.resume();
    const data = await send("GET", location).catch((error) =>
      failAtDataNode(path, location, error),
    );
    return expectSuccess(path, data);
  }
}
