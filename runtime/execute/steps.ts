// The steps of a script that read no rows.
import { fail, onBehalfOf, quote } from "../errors.js";
import { zoneFromString } from "../values/zone.js";
import type { Step } from "./contracts.js";

/** Prints a line, as DESCRIBE does. */
export function print(line: string): Step {
  return { perform: (run) => run.print(Buffer.from(`${line}\n`)) };
}

export function set(statement: string, key: string, value: string): Step {
  return {
    command: { statement, name: "set", paths: [] },
    perform: (run) =>
      onBehalfOf(statement, () => {
        if (key === "pig.datetime.default.tz" && !zoneFromString(value)) {
          fail("bad-setting", `${quote(value)} is not a time zone`, "write +02:00 or Europe/Oslo");
        }
        run.settings.set(key, value);
      }),
  };
}

/** Goes to where an earlier run's `cd` has led. */
export function enterFolder(_statement: string, path: string): Step {
  return { perform: (run) => run.locations.changeFolder(path) };
}
