import { running } from "../running.js";

/** The sfc32 generator, giving 53 random bits a call. */
function randomStream(seed: number, taskId: number): () => number {
  const state = Int32Array.of(seed, taskId, seed / 2 ** 32, 1);
  const next = () => {
    const result = (state[0] + state[1] + state[3]++) | 0;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + result;
    return result;
  };
  for (let i = 0; i < 16; i++) next();
  return () => ((next() >>> 6) * 2 ** 27 + (next() >>> 5)) / 2 ** 53;
}

/** The next number from 0 up to 1 of the running task's stream. */
export function random(): number {
  const { task } = running;
  return (task.random ??= randomStream(task.seed, task.id))();
}
