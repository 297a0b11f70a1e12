export * from "./arithmetic.js";
export * from "./duration.js";
export * from "./fields.js";
export { datePattern } from "./pattern.js";
export * from "./print.js";
export * from "./read.js";
