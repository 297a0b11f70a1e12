import { fail, messageOf } from "../../runtime/errors.js";

const fs = process.getBuiltinModule("node:fs");
const paths = process.getBuiltinModule("node:path");

const FILE_NAME = "pigc.config.json";

/** The settings that a project keeps beside its scripts. Paths are absolute. */
export interface Config {
  readonly mounts: Readonly<Record<string, string>>;
}

const KEYS: readonly (keyof Config)[] = ["mounts"];

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function readConfig(file: string): Config {
  const refuse = (reason: string) => fail("bad-option", `${file} can't be used: ${reason}`);
  let parsed: unknown;
  try {
    parsed = JSON.parse(new TextDecoder().decode(fs.readFileSync(file)));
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
  return { mounts: pathsAt("mounts") };
}

/** Reads the nearest configuration file at or above a script. */
export function configFor(script: string): Config {
  for (let folder = paths.resolve(script, ".."); ; folder = paths.dirname(folder)) {
    if (fs.existsSync(paths.join(folder, FILE_NAME)))
      return readConfig(paths.join(folder, FILE_NAME));
    if (folder === paths.dirname(folder)) return { mounts: {} };
  }
}
