export type * from "./api.js";
export { addResults, batchedCalls, type Called, type Calling, innerRow } from "./batched-calls.js";
export { loadLocation, storeLocation, userFormat, userLoader, userStorer } from "./formats.js";
export { callForText, callFunction, userCombiner, userFunction } from "./functions.js";
export { javaScriptFile, javaScriptFunction } from "./javascript.js";
export { pythonFile, pythonFunction } from "./python.js";
export { callWithRow } from "./script-calls.js";
