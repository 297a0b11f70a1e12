import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.js"],
    exclude: ["test/services/**"],
    // Tests change the working folder, which a thread can't.
    pool: "forks",
    maxWorkers: "100%",
    testTimeout: 60_000,
    hookTimeout: 60_000,
    env: { TZ: "UTC", PIGC_CACHE: "" },
    // The built product and the modules that it emits are loaded by Node itself, as users load them.
    server: { deps: { external: [/\/dist\//, /\.pigc\.mjs$/] } },
  },
});
