export * from "./edit.js";
export * from "./hashes.js";
export * from "./json-map.js";
export { equalsIgnoreCase, lower, lowerFirst, upper, upperFirst } from "./letter-case.js";
export * from "./listed-lines.js";
export { endsWith, indexOf, lastIndexOf, startsWith } from "./search.js";
export * from "./sprintf.js";
export * from "./urls.js";
