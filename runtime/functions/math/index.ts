export * from "./elementary.js";
export * from "./floating-point.js";
export * from "./number-tests.js";
export * from "./random.js";
export * from "./rounding.js";
