export * from "./collections/index.js";
export * from "./datetime/index.js";
export * from "./math/index.js";
export * from "./operators.js";
export * from "./random-stream.js";
export * from "./text-basics.js";
export * from "./regex/index.js";
export * from "./text/index.js";
