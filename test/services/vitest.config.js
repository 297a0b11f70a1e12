import { defineConfig } from "vitest/config";

// Each file starts servers of its own, so they take turns.
export default defineConfig({
  test: {
    include: ["test/services/**/*.test.js"],
    fileParallelism: false,
    testTimeout: 300_000,
    hookTimeout: 180_000,
  },
});
