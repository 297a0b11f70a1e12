export { dump } from "./dump.js";
export type { Loader, Sink, Source, Storer } from "./format.js";
export { load } from "./load.js";
export { pigStorage, textLoader } from "./pig-storage.js";
export { store } from "./store.js";
