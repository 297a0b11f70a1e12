import { fail } from "../../errors.js";
import type { ByteOutput, FileEntry, FileSystem, Settings } from "../file-system.js";
import { childOf, nameOf } from "../paths.js";
import { nameNodesOf } from "./name-nodes.js";
import { LONGEST_SILENCE_MS, rangedInput } from "./ranged-input.js";
import {
  expectSuccess,
  failAtDataNode,
  startRequest,
  userName,
  WebHdfsClient,
} from "./webhdfs-client.js";

interface FileStatus {
  /** Its name, in a listing. */
  readonly pathSuffix: string;
  readonly type: string;
  readonly length: number;
  readonly modificationTime: number;
  readonly permission: string;
}

function entryOf(path: string, status: FileStatus): FileEntry {
  const kind = status.type === "DIRECTORY" ? "folder" : "file";
  const mode = parseInt(status.permission, 8);
  return {
    path,
    name: nameOf(path),
    kind,
    size: status.length,
    modified: status.modificationTime,
    mode,
  };
}

/** A file is one long request to a DataNode, which answers when it has all of it. */
function upload(path: string, url: string): ByteOutput {
  const { request, response } = startRequest("PUT", url);
  const answered = response.then(
    async (answer) => void (await expectSuccess(path, answer)).resume(),
    (error) => failAtDataNode(path, url, error),
  );
  let failed = false;
  answered.catch(() => (failed = true));
  /** A stage may go a long time without a row to write, so only our own waits are timed. */
  async function waitFor(event: Promise<void>) {
    request.setTimeout(LONGEST_SILENCE_MS);
    await event;
    request.setTimeout(0);
  }
  request.setTimeout(0);
  let resume: () => void = () => undefined;
  request.on("drain", () => resume());
  return {
    write(bytes) {
      request.write(Buffer.from(bytes));
    },
    async drain() {
      if (!failed && !request.writableNeedDrain) return;
      await waitFor(Promise.race([answered, new Promise<void>((resolve) => (resume = resolve))]));
    },
    close() {
      request.end();
      return waitFor(answered);
    },
    abandon: () => void request.destroy(),
  };
}

export function webHdfs(server: string, settings: Settings): FileSystem {
  const client = new WebHdfsClient(server, nameNodesOf(server, settings));
  return {
    async stat(path) {
      const answer = await client.get<{ FileStatus: FileStatus }>(path, "GETFILESTATUS");
      return answer && entryOf(path, answer.FileStatus);
    },
    async list(folder, prefix = "") {
      type Listing = { FileStatuses: { FileStatus: FileStatus[] } };
      const listing = await client.get<Listing>(folder, "LISTSTATUS");
      if (!listing) fail("file-error", `${folder} doesn't exist`);
      return listing.FileStatuses.FileStatus.filter(({ pathSuffix }) =>
        pathSuffix.startsWith(prefix),
      ).map((status) => entryOf(childOf(folder, status.pathSuffix), status));
    },
    open: (file, offset, likelyEnd = Infinity) =>
      rangedInput(file, offset, likelyEnd, (start, end) => client.read(file.path, start, end)),
    create: async (path) => upload(path, await client.locateNewFile(path)),
    makeFolder: (path) => client.change("PUT", path, { op: "MKDIRS" }),
    rename(from, to) {
      // Without options, a rename onto a folder would put the source inside it.
      const query = { op: "RENAME", destination: to.slice(server.length), renameoptions: "NONE" };
      return client.change("PUT", from, query);
    },
    remove: (path) => client.change("DELETE", path, { op: "DELETE", recursive: "true" }),
    setMode: (path, mode) =>
      client.change("PUT", path, { op: "SETPERMISSION", permission: mode.toString(8) }),
    homeFolder: () => `${server}/user/${userName()}`,
  };
}
