// Pig's and Piggybank's AvroStorage take different arguments. Both become those of one runtime function.
import { messageOf } from "../../../runtime/errors.js";
import type { InputFiles } from "../../../runtime/files/input-files.js";
import { oneOf, parseFlags } from "../../../runtime/formats/arguments.js";
import { rowDecoder } from "../../../runtime/formats/avro/decode.js";
import { parseAvroSchema } from "../../../runtime/formats/avro/schema.js";
import {
  avroHeaderOf,
  isAvroJson,
  storedAvroSchema,
} from "../../../runtime/formats/avro/storage.js";
import type { FormatDeclaration, FormatSite, FormatUse, SchemaCarrier } from "../declaration.js";
import { fromRuntime, toRuntime } from "./runtime-schemas.js";

interface AvroArguments {
  readonly schemaOrName?: string;
  readonly namespace?: string;
  /** The path of a schema, or of an Avro file that has it. */
  readonly schemaFile?: string;
  readonly exampleFile?: string;
}

const pigSchemaOf = (json: string) => rowDecoder(parseAvroSchema(json)).schema;

async function schemaInData(input: InputFiles): Promise<string | null> {
  const file = input.files.find(({ kind, size }) => kind === "file" && size > 0);
  return file
    ? (await avroHeaderOf(file, (start, end) => input.readRange(file, start, end))).schema
    : null;
}

const avroHeader: SchemaCarrier = {
  isSideFile: false,
  async read(input) {
    const json = await schemaInData(input);
    return json === null ? null : pigSchemaOf(json);
  },
};

function builtinArguments(site: FormatSite): AvroArguments {
  const flags = parseFlags(site.known(1) ?? "", {
    n: true,
    namespace: true,
    f: true,
    schemafile: true,
    c: true,
    schemaclass: true,
    e: true,
    examplefile: true,
    r: false,
    allowrecursive: false,
    d: false,
    doublecolons: false,
  });
  if (flags.has("c") || flags.has("schemaclass"))
    site.reject(
      "AvroStorage's -c (-schemaclass) takes the schema from a Java class, and pigc runs no Java",
      "give the class's .avsc file with -f, or one of its data files with -e",
    );
  return {
    schemaOrName: site.known(0),
    namespace: flags.get("n") ?? flags.get("namespace"),
    schemaFile: flags.get("f") ?? flags.get("schemafile"),
    exampleFile: flags.get("e") ?? flags.get("examplefile"),
  };
}

const PIGGYBANK_SWITCHES = ["no_schema_check", "ignore_bad_files"];
const PIGGYBANK_KEYS = ["schema", "schema_file", "schema_uri", "same", "index", "debug"];

/** Piggybank's options that pigc lacks, each with what does its job. */
const PIGGYBANK_REFUSALS = [
  [
    /^multiple_schemas$/,
    "give a 'schema' with every field, and a default for each that a file may lack",
  ],
  [/^(data|nullable|field\d+)$/, "give the whole output schema with 'schema' or 'schema_file'"],
] as const;

/** They are names followed by values, or one JSON object. */
function piggybankOptions(site: FormatSite): [string, unknown][] {
  const words = site.arguments
    .map((_, i) => site.known(i) ?? "")
    .filter((word) => !PIGGYBANK_SWITCHES.includes(word));
  if (words.length !== 1 || !isAvroJson(words[0]))
    return words.flatMap((word, i) => (i % 2 === 0 ? [[word, words[i + 1]]] : []));
  try {
    return Object.entries(JSON.parse(words[0]) as object);
  } catch (error) {
    return site.reject(`AvroStorage's argument isn't JSON: ${messageOf(error)}`);
  }
}

function piggybankArguments(site: FormatSite): AvroArguments {
  const known = [...PIGGYBANK_KEYS, ...PIGGYBANK_SWITCHES];
  const given = piggybankOptions(site);
  for (const [name] of given) {
    const [, hint] = PIGGYBANK_REFUSALS.find(([pattern]) => pattern.test(name.toLowerCase())) ?? [];
    if (hint) site.reject(`pigc doesn't support AvroStorage's option '${name}'`, hint);
  }
  const options = new Map(
    given.map(([name, value]) => [
      oneOf(name, known),
      typeof value === "string" ? value : JSON.stringify(value),
    ]),
  );
  return {
    schemaOrName: options.get("schema"),
    schemaFile: options.get("schema_file") ?? options.get("schema_uri"),
    exampleFile: options.get("same"),
  };
}

/** Reads the files that the arguments name, so that the module doesn't need them. */
async function inlined(
  site: FormatSite,
  { schemaOrName = "", schemaFile, exampleFile }: AvroArguments,
): Promise<string> {
  const path = schemaFile ?? exampleFile;
  if (path === undefined) return schemaOrName;
  const input = await site.inspect(path);
  const [file] = input.files;
  const json =
    schemaFile && file
      ? new TextDecoder().decode(await input.readRange(file, 0, file.size))
      : await schemaInData(input);
  return json ?? site.reject(`${path} has no Avro schema`);
}

function roles(
  parameters: readonly string[],
  argumentsOf: (site: FormatSite) => AvroArguments,
): Pick<FormatDeclaration, "loader" | "storer"> {
  return {
    loader: {
      runtime: "avroStorage",
      parameters,
      async resolve(site): Promise<FormatUse> {
        const json = await inlined(site, argumentsOf(site));
        if (isAvroJson(json))
          return { arguments: [[json]], schema: fromRuntime(pigSchemaOf(json)) };
        return { arguments: [], schema: await site.requiredSchema(avroHeader) };
      },
    },
    storer: {
      runtime: "avroStorage",
      parameters,
      async resolve(site): Promise<FormatUse> {
        const given = argumentsOf(site);
        const first = await inlined(site, given);
        const json = storedAvroSchema(first, site.schema && toRuntime(site.schema));
        const texts = given.namespace
          ? [first, `-namespace ${given.namespace}`]
          : first
            ? [first]
            : [];
        return {
          arguments: texts.map((text) => [text]),
          schema: fromRuntime(pigSchemaOf(json)),
          carrier: avroHeader,
        };
      },
    },
  };
}

export const AVRO_FORMATS: readonly FormatDeclaration[] = [
  {
    name: "AvroStorage",
    summary: "Avro container files, which hold their own schema.",
    ...roles(["[schema or record name]", "[options]"], builtinArguments),
  },
  {
    name: "AvroStorage",
    package: "org.apache.pig.piggybank.storage.avro",
    summary: "The same files, with Piggybank's options.",
    ...roles(["..."], piggybankArguments),
  },
];
