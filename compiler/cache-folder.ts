/** Where commands keep what makes them start faster. Empty if there is to be no cache. */
export function cacheFolder(): string {
  const { PIGC_CACHE, XDG_CACHE_HOME } = process.env;
  try {
    const usual = () => XDG_CACHE_HOME || `${process.getBuiltinModule("node:os").homedir()}/.cache`;
    return PIGC_CACHE ?? `${usual()}/pigc`;
  } catch {
    // A container's user may have no home folder.
    return "";
  }
}
