// Loaded with `node --import`, this prints on exit whether a worker thread has finished a task.
import { isMainThread, Worker } from "node:worker_threads";

const LONGEST_WAIT_MS = 30_000;

if (isMainThread) {
  let helped = false;
  const { postMessage } = Worker.prototype;
  // The driver waits until a worker has claimed a task, so that it can't finish them all alone.
  Worker.prototype.postMessage = function (request, ...rest) {
    postMessage.call(this, request, ...rest);
    if (!request?.orders) return;
    this.on("message", (reply) => (helped ||= Boolean(reply.outcome)));
    for (let waited = 0; waited < LONGEST_WAIT_MS; waited += 10)
      if (Atomics.wait(request.state, 0, 0, 10) !== "timed-out") break;
  };
  process.on("exit", () => console.log(helped ? "workers helped" : "no worker helped"));
}
