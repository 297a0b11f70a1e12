// The Spark engine. Only a bundle that is compiled for it, and `pigc run --engine spark`, load this.
import type { Job } from "../execute/job.js";
import { main as runCommand } from "../execute/main.js";
import type { RunOptions } from "../execute/options.js";
import { fs } from "../files/local.js";
import { s3Library } from "../files/remote/s3-bucket.js";
import { Cluster } from "./cluster.js";
import { SparkEngine } from "./engine.js";
import { serveTask } from "./task.js";

export { Cluster };

/** Several tasks share an executor, whose size the driver can't know. */
const TASK_MEMORY = "512m";

/**
 * The options with which a job runs on Spark, given the code of a bundle of the same script. With
 * arguments for `spark-submit` it is an application of its own, and with a cluster it shares that.
 */
export function onSpark(
  bundle: string,
  options: RunOptions,
  where: string[] | Cluster,
): RunOptions {
  return {
    threads: 1,
    memory: options.memory ?? TASK_MEMORY,
    engine(run, params) {
      const log = run.settings.get("pigc.spark.log");
      const cluster = where instanceof Cluster ? where : new Cluster(where, log);
      const close = () => (cluster === where ? undefined : cluster.close());
      return new SparkEngine(run, params, cluster, bundle, close);
    },
  };
}

/** The start of a bundle that has the Spark engine: a command, or else one of its own tasks. */
export function main(job: Job, url: string): void {
  const [role, socket] = process.argv.slice(2);
  if (role === "--spark-task") return void serveTask(Number(socket), job);
  runCommand(job, (options, submit) =>
    onSpark(fs.readFileSync(new URL(url), "utf8"), options, submit),
  );
}

/** Makes a bundle hold the S3 library, if that is installed, since executors have no packages. */
export function carryS3Library(): void {
  const { load } = s3Library;
  s3Library.load = () => import("@aws-sdk/client-s3").catch(load);
}
