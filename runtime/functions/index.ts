export * from "./operators.js";
export * from "./text-basics.js";
