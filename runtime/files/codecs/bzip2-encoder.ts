import createLibrary, { type Library } from "libbzip2-wasm";
import type { Encoder } from "./codec.js";

let loading: Promise<Pick<Library, "compressBZ2">> | undefined;

/** The library takes itself for a program: it wants a folder, and handles the process's errors. */
function loadLibrary(): Promise<Pick<Library, "compressBZ2">> {
  const emitter: NodeJS.EventEmitter = process;
  const events = ["uncaughtException", "unhandledRejection"];
  const ours = events.flatMap((event) => emitter.listeners(event));
  const lent = !("__dirname" in globalThis) && Reflect.set(globalThis, "__dirname", ".");
  const library = createLibrary();
  if (lent) Reflect.deleteProperty(globalThis, "__dirname");
  for (const event of events) {
    for (const listener of emitter.listeners(event)) {
      if (!ours.includes(listener)) emitter.off(event, listener as () => void);
    }
  }
  // Its `then` hands back the library itself, which a promise would unwrap for ever.
  return new Promise((resolve) =>
    library.then((loaded) => resolve({ compressBZ2: loaded.compressBZ2.bind(loaded) })),
  );
}

export async function loadEncoder(): Promise<Encoder> {
  const library = await (loading ??= loadLibrary());
  return (block) => {
    const { error, errorMsg, output } = library.compressBZ2(block, 9, 30);
    if (error) throw new Error(`bzip2 failed: ${errorMsg}`);
    return output;
  };
}
