// A resolved path is an absolute local one, or `scheme://server/path`. It has no `.`, `..` or final
// slash, so the root of a server is `scheme://server`.
export const localPaths = /* @__PURE__ */ process.getBuiltinModule("node:path");

/** The `scheme://server` that a remote path starts with. */
export function serverOf(path: string): string | undefined {
  return /^(?!file:)\w{2,}:\/\/[^/]*/.exec(path)?.[0];
}

/** Also takes `.` and `..` out of the relative path. */
export function childOf(folder: string, relative: string): string {
  const server = serverOf(folder);
  if (!server) return localPaths.join(folder, relative);
  const path = localPaths.posix.join("/", folder.slice(server.length), relative);
  return server + path.replace(/\/$/, "");
}

/** A root is its own parent. */
export function parentOf(path: string): string {
  return childOf(path, "..");
}

export function nameOf(path: string): string {
  return localPaths.basename(path);
}

/** Whether a path is the folder or lies below it. */
export function isWithin(path: string, folder: string): boolean {
  if (path === folder) return true;
  // Above a relative path's first name, each parent is only a longer run of `..`.
  const parent = parentOf(path);
  return parent.length < path.length && isWithin(parent, folder);
}

/** A name that comes from data, changed only as far as it takes to keep it one step of a path. */
export function asOneName(name: string): string {
  return name.replace(/[/\\\0]|^\.(?=\.?$)/g, (character) => {
    return `%${Buffer.from(character).toString("hex").toUpperCase()}`;
  });
}

export function isGlob(path: string): boolean {
  return /[*?[{]/.test(path);
}
