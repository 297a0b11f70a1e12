#!/usr/bin/env node
// Compiling the command's own code is most of a small job, so Node is asked to keep the result.
import { cacheFolder } from "../cache-folder.js";

const { enableCompileCache, constants } = process.getBuiltinModule("node:module");
const folder = cacheFolder();
const isCached =
  folder !== "" &&
  enableCompileCache(`${folder}/code`).status !== constants.compileCacheStatus.FAILED;

// Node keeps only what V8 compiles at once, and V8 would leave each function until it is called.
const flags = isCached ? process.getBuiltinModule("node:v8") : undefined;
flags?.setFlagsFromString("--no-lazy");
const loading = Promise.all([import("./main.js"), import("../../runtime/index.js")]);
flags?.setFlagsFromString("--lazy");
const [{ main }] = await loading;
await main();
