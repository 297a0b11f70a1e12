import { fail, messageOf } from "../runtime/errors.js";

const fs = process.getBuiltinModule("node:fs");
const paths = process.getBuiltinModule("node:path");

const FILE_NAME = "pigc.config.json";

/** The settings that a project keeps beside its scripts. Paths are absolute. */
export interface Config {
  readonly mounts: Readonly<Record<string, string>>;
  /** By Java class, the `FILE#EXPORT` that stands for it. */
  readonly bindings: Readonly<Record<string, string>>;
}

const KEYS: readonly (keyof Config)[] = ["mounts", "bindings"];

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function readJson(file: string): unknown {
  return JSON.parse(new TextDecoder().decode(fs.readFileSync(file)));
}

function readConfig(file: string): Config {
  const refuse = (reason: string) => fail("bad-option", `${file} can't be used: ${reason}`);
  let parsed: unknown;
  try {
    parsed = readJson(file);
  } catch (error) {
    refuse(messageOf(error));
  }
  const config = isObject(parsed) ? parsed : refuse("it must hold an object");
  const unknown = Object.keys(config).find(
    (key) => key !== "$schema" && !KEYS.includes(key as keyof Config),
  );
  if (unknown) refuse(`it has the key "${unknown}", and the only keys are ${KEYS.join(", ")}`);
  /** An object whose values are paths from the file's own folder. */
  const pathsAt = (key: keyof Config) => {
    const entries = Object.entries(
      isObject(config[key] ?? {}) ? (config[key] ?? {}) : refuse(`"${key}" must be an object`),
    );
    const resolved = (path: unknown) =>
      typeof path === "string"
        ? paths.resolve(file, "..", path)
        : refuse(`the values of "${key}" must be strings`);
    return Object.fromEntries(entries.map(([name, path]) => [name, resolved(path)]));
  };
  return { mounts: pathsAt("mounts"), bindings: pathsAt("bindings") };
}

/**
 * The nearest configuration file at or above a script. If there is none, where one would go: in the
 * working folder if the script is below that, and otherwise beside the script.
 */
export function configFileFor(script: string): string {
  const beside = paths.resolve(script, "..");
  for (let folder = beside; ; folder = paths.dirname(folder)) {
    if (fs.existsSync(paths.join(folder, FILE_NAME))) return paths.join(folder, FILE_NAME);
    if (folder === paths.dirname(folder)) break;
  }
  return paths.resolve(paths.relative("", beside).startsWith("..") ? beside : "", FILE_NAME);
}

export function configFor(script: string): Config {
  const file = configFileFor(script);
  return fs.existsSync(file) ? readConfig(file) : { mounts: {}, bindings: {} };
}

/** Keeps all that the file has, which has been checked when its scripts were read. */
export function addBindings(file: string, added: Config["bindings"]): void {
  const config = (fs.existsSync(file) ? readJson(file) : {}) as Partial<Config>;
  const bindings = { ...config.bindings, ...added };
  fs.writeFileSync(file, `${JSON.stringify({ ...config, bindings }, null, 2)}\n`);
}
