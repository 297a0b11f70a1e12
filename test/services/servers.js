// Real servers on loopback, from what install.sh has installed.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { S3 } from "@aws-sdk/client-s3";

const cache =
  process.env.PIGC_SERVICES ??
  path.join(process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), ".cache"), "pigc-services");

/** The path of something that install.sh provides. */
export function installed(file) {
  const found = path.join(cache, file);
  if (!fs.existsSync(found)) throw new Error(`${found} is missing: run test/services/install.sh`);
  return found;
}

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => net.createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/** Some processes and their folder. */
class Service {
  folder = fs.mkdtempSync(path.join(os.tmpdir(), "pigc-service-"));
  log = path.join(this.folder, "log");
  processes = [];

  start(program, args) {
    const log = fs.openSync(this.log, "a");
    const child = spawn(program, args, { cwd: this.folder, stdio: ["ignore", log, log] });
    fs.closeSync(log);
    this.processes.push({ child, ended: once(child, "exit") });
  }

  async waitUntil(works) {
    for (const deadline = Date.now() + 150_000; ; await sleep(250)) {
      const failure = await works().then(
        () => null,
        (error) => error,
      );
      if (!failure) return;
      if (Date.now() > deadline || this.processes.some(({ child }) => child.exitCode !== null)) {
        const log = fs.readFileSync(this.log, "utf8").slice(-4000);
        await this.stop();
        throw new Error(`the server didn't start:\n${log}`, { cause: failure });
      }
    }
  }

  async stop() {
    for (const { child } of this.processes) child.kill("SIGKILL");
    await Promise.all(this.processes.map(({ ended }) => ended));
    fs.rmSync(this.folder, { recursive: true, force: true });
  }
}

export async function startS3() {
  const service = new Service();
  const parts = ["s3", "master", "volume", "filer"];
  const ports = await freePorts(2 * parts.length);
  const [accessKey, secretKey] = ["test-access-key", "test-secret-key"];
  const identities = [
    { name: "test", credentials: [{ accessKey, secretKey }], actions: ["Admin"] },
  ];
  fs.writeFileSync(path.join(service.folder, "s3.json"), JSON.stringify({ identities }));
  // Writes fail while the server is busy making volumes, so it makes one large one.
  fs.writeFileSync(
    path.join(service.folder, "master.toml"),
    "[master.volume_growth]\ncopy_1 = 1\n",
  );
  service.start(installed("servers/bin/weed"), [
    ...["server", "-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", "-dir=.", "-ip=127.0.0.1"],
    ...["-master.volumeSizeLimitMB=2048", "-volume.max=64", "-volume.minFreeSpace=0"],
    ...["-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock"],
    ...parts.flatMap((part, i) => [
      `-${part}.port=${ports[2 * i]}`,
      `-${part}.port.grpc=${ports[2 * i + 1]}`,
    ]),
  ]);
  const endpoint = `http://127.0.0.1:${ports[0]}`;
  const credentials = { accessKeyId: accessKey, secretAccessKey: secretKey };
  const client = new S3({
    endpoint,
    credentials,
    region: "us-east-1",
    forcePathStyle: true,
    maxAttempts: 10,
  });
  const Bucket = "bucket";
  const put = (Key, Body) => client.putObject({ Bucket, Key, Body });
  await service.waitUntil(() => client.createBucket({ Bucket }));
  await service.waitUntil(() => put("ready", "yes"));
  return {
    root: `s3://${Bucket}`,
    args: [],
    env: {
      AWS_ENDPOINT_URL: endpoint,
      AWS_ACCESS_KEY_ID: accessKey,
      AWS_SECRET_ACCESS_KEY: secretKey,
      AWS_EC2_METADATA_DISABLED: "true",
    },
    put,
    get: async (Key) => (await client.getObject({ Bucket, Key })).Body.transformToString(),
    async names(folder) {
      const page = await client.listObjectsV2({ Bucket, Prefix: `${folder}/` });
      const keys = (page.Contents ?? []).map(({ Key }) => Key.slice(folder.length + 1));
      return [...new Set(keys.map((key) => key.split("/")[0]))].filter(Boolean).sort();
    },
    stop: () => service.stop(),
  };
}

function hadoopClassPath(folder) {
  const jars = installed("hadoop/pyspark/jars");
  const unwanted = /^(spark|scala|hive|jersey|javax\.ws\.rs)/;
  const jersey = ["jersey1-core", "jersey1-server", "jersey1-servlet", "jsr311-api"];
  return [
    folder,
    ...jersey.map((name) => `/usr/share/java/${name}.jar`),
    ...fs.readdirSync(jars).flatMap((name) => (unwanted.test(name) ? [] : path.join(jars, name))),
  ].join(":");
}

function siteFile(properties) {
  const entries = Object.entries(properties).map(
    ([name, value]) => `<property><name>${name}</name><value>${value}</value></property>`,
  );
  return `<configuration>\n${entries.join("\n")}\n</configuration>\n`;
}

/** Follows redirects. `fetch` can't take the 100 Continue that a DataNode sends unasked. */
async function request(method, url, body) {
  const sent = http.request(url, { method, agent: false });
  sent.end(url.includes("namenoderpcaddress") ? body : undefined);
  const [response] = await once(sent, "response");
  const answer = await text(response);
  if (response.statusCode === 307) return request(method, response.headers.location, body);
  if (response.statusCode >= 400) throw new Error(answer);
  return answer;
}

export async function startHdfs() {
  const service = new Service();
  const { folder } = service;
  const [rpc, web, data, dataIpc, dataWeb] = (await freePorts(5)).map((p) => `127.0.0.1:${p}`);
  const core = { "fs.defaultFS": `hdfs://${rpc}`, "hadoop.tmp.dir": folder };
  const hdfs = {
    "dfs.replication": 1,
    "dfs.namenode.http-address": web,
    "dfs.datanode.hostname": "127.0.0.1",
    "dfs.datanode.address": data,
    "dfs.datanode.ipc.address": dataIpc,
    "dfs.datanode.http.address": dataWeb,
    // Else the NameNode takes the load of the tests for a reason to avoid its only DataNode.
    "dfs.namenode.replication.considerLoad": false,
    "dfs.blocksize": 4 * 2 ** 20,
  };
  fs.writeFileSync(path.join(folder, "core-site.xml"), siteFile(core));
  fs.writeFileSync(path.join(folder, "hdfs-site.xml"), siteFile(hdfs));
  for (const name of ["hdfs", "datanode", "static"]) {
    fs.mkdirSync(path.join(folder, "webapps", name), { recursive: true });
  }
  const java = installed("servers/bin/java");
  const main = (name) => [
    ...["-Xmx512m", "-XX:TieredStopAtLevel=1", "-cp", hadoopClassPath(folder)],
    `org.apache.hadoop.hdfs.server.${name.toLowerCase()}.${name}`,
  ];
  spawnSync(java, [...main("NameNode"), "-format", "-force"], { cwd: folder });
  service.start(java, main("NameNode"));
  service.start(java, main("DataNode"));

  function call(method, file, op, body) {
    const steps = file.split("/").map(encodeURIComponent).join("/");
    const url = `http://${web}/webhdfs/v1/${steps}?op=${op}&user.name=${os.userInfo().username}`;
    return request(method, url, body);
  }
  const put = (file, body) => call("PUT", file, "CREATE&overwrite=true", body);
  await service.waitUntil(() => put("ready", "yes"));
  return {
    root: `hdfs://${rpc}`,
    args: ["-D", `dfs.namenode.http-address=${web}`],
    put,
    get: (file) => call("GET", file, "OPEN"),
    async names(file) {
      const { FileStatuses } = JSON.parse(await call("GET", file, "LISTSTATUS"));
      return FileStatuses.FileStatus.map(({ pathSuffix }) => pathSuffix).sort();
    },
    stop: () => service.stop(),
  };
}
