// Pig's own text formats.
import {
  type PigStorageOptions,
  pigStorageOptions,
} from "../../../runtime/formats/pig-storage-options.js";
import { parseSchemaFile, SCHEMA_FILE } from "../../../runtime/formats/schema-file.js";
import { needsSchema } from "../../../runtime/formats/writers.js";
import * as t from "../../plan/types.js";
import type {
  FormatDeclaration,
  FormatSite,
  FormatUse,
  LoadSite,
  SchemaCarrier,
} from "../declaration.js";

const schemaFile: SchemaCarrier = {
  isSideFile: true,
  async read(input) {
    const json = await input.readSideFile(SCHEMA_FILE);
    return json === null ? null : parseSchemaFile(json);
  },
};

async function delimitedSchema(
  site: LoadSite,
  options: PigStorageOptions,
): Promise<t.Schema | null> {
  // An AS clause that gives every type leaves a stored schema nothing to say.
  if (options.noSchema || site.schema?.every(({ type }) => type.kind !== "bytearray")) return null;
  const isRequired = options.schema && !site.schema;
  const stored = await (isRequired
    ? site.requiredSchema(schemaFile)
    : site.storedSchema(schemaFile));
  const schema = stored && options.tag ? [t.field(options.tag, t.chararray), ...stored] : stored;
  return site.schema && site.schema.length !== schema?.length ? null : schema;
}

/** The module has `-schema` exactly if it relies on a stored schema, which it then checks. */
async function loadDelimited(site: LoadSite): Promise<FormatUse> {
  const spelled = site.known(1) ?? "";
  const schema = await delimitedSchema(site, pigStorageOptions(spelled));
  const others = spelled.split(/\s+/).filter((word) => !/^(--?schema)?$/.test(word));
  const options = (schema ? [...others, "-schema"] : others).join(" ");
  if (!options) return { arguments: site.arguments.slice(0, 1) };
  return { schema, runtime: "pigStorageWith", arguments: [site.arguments[0] ?? ["\t"], [options]] };
}

function storeDelimited(site: FormatSite): FormatUse {
  const options = site.known(1);
  if (options === undefined) return {};
  return {
    runtime: "pigStorageWith",
    schema: pigStorageOptions(options).schema ? site.schema : null,
    carrier: schemaFile,
  };
}

export const TEXT_FORMATS: readonly FormatDeclaration[] = [
  {
    name: "PigStorage",
    summary: "Lines of fields between delimiters, tabs by default. It knows no quoting.",
    loader: {
      runtime: "pigStorage",
      parameters: ["[delimiter]", "[options]"],
      isText: true,
      resolve: loadDelimited,
    },
    storer: {
      runtime: "pigStorer",
      parameters: ["[delimiter]", "[options]"],
      resolve: storeDelimited,
    },
  },
  {
    name: "TextLoader",
    summary: "Each line as one field.",
    loader: { runtime: "textLoader", parameters: [], isText: true },
  },
  {
    name: "JsonLoader",
    summary: "One JSON object on each line, whose keys name the schema's fields.",
    loader: {
      runtime: "jsonLoader",
      parameters: ["[schema]"],
      async resolve(site) {
        const given = site.known(0);
        if (given !== undefined) return { schema: site.parseSchema(given) };
        if (!site.schema) return { schema: await site.requiredSchema(schemaFile) };
        // Pig would fail without a stored schema, but an AS clause can name the keys as well.
        const stored = await site.storedSchema(schemaFile);
        return stored ? { schema: stored } : { arguments: [[t.describeFields(site.schema, ", ")]] };
      },
    },
  },
  {
    name: "JsonStorage",
    summary: "One JSON object on each line, and a `.pig_schema` for JsonLoader.",
    storer: {
      runtime: "jsonStorage",
      parameters: [],
      resolve: ({ schema }) => ({
        schema: schema ?? needsSchema("JsonStorage"),
        carrier: schemaFile,
      }),
    },
  },
];
