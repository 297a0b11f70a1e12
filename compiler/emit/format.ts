import { format, resolveConfig } from "prettier";
import { fail, messageOf } from "../../runtime/errors.js";

/** Lays code out by the Prettier settings that apply to a file. */
export async function formatted(code: string, file: string): Promise<string> {
  const settings = await resolveConfig(file, { editorconfig: true, useCache: false }).catch(
    (error) => fail("bad-option", `the Prettier settings can't be read: ${messageOf(error)}`),
  );
  // A pragma would stand before the header, by which pigc knows its own files.
  return format(code, {
    ...settings,
    parser: "babel-ts",
    insertPragma: false,
    requirePragma: false,
  });
}
