export * from "./edit.js";
