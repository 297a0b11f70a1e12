// Loaded with `node --import`, this prints on exit whether a worker thread has finished a task.
import { once } from "node:events";
import { isMainThread } from "node:worker_threads";

if (isMainThread) {
  let helped = false;
  process.on("worker", (worker) => {
    globalThis.workerReady = once(worker, "message");
    worker.on("message", (reply) => (helped ||= Boolean(reply.outcome)));
  });
  process.on("exit", () => console.log(helped ? "workers helped" : "no worker helped"));
}
