/** Where commands keep what makes them start faster. Empty if there is to be no cache. */
export function cacheFolder(): string {
  const { PIGC_CACHE, XDG_CACHE_HOME } = process.env;
  const usual = () => XDG_CACHE_HOME || `${process.getBuiltinModule("node:os").homedir()}/.cache`;
  return PIGC_CACHE ?? `${usual()}/pigc`;
}
