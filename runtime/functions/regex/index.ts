export * from "./extract.js";
export { matches, type Pattern, pattern, patternOrProblem } from "./pattern.js";
export * from "./replace.js";
