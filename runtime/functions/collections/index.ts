export * from "./bloom.js";
export * from "./reshaping.js";
export * from "./sequences.js";
export * from "./sessions.js";
export * from "./sets.js";
export * from "./statistics.js";
export * from "./windows.js";
