import { parseColumns } from "../../../runtime/formats/fixed-width.js";
import * as t from "../../plan/types.js";
import type { FormatDeclaration, FormatUse, LoadSite } from "../declaration.js";

const STORAGE = "org.apache.pig.piggybank.storage";

const CSV_PARAMETERS = ["[delimiter]", "[multiline]", "[line ends]", "[header]"];

function loadFixedWidth(site: LoadSite): FormatUse {
  const columns = parseColumns(site.known(0) ?? "");
  const given = site.known(2);
  const schema =
    given === undefined
      ? columns.map((_, i) => t.field(`f${i}`, t.bytearray))
      : site.parseSchema(given);
  if (schema.length > columns.length)
    site.reject(
      `the schema has ${schema.length} fields, but there are only ${columns.length} ranges of columns`,
    );
  return { schema };
}

export const PIGGYBANK_FORMATS: readonly FormatDeclaration[] = [
  {
    name: "CSVExcelStorage",
    package: STORAGE,
    summary: "CSV as spreadsheets write it, with quoted fields and an optional header.",
    loader: { runtime: "csvExcelStorage", parameters: CSV_PARAMETERS, isText: true },
    storer: { runtime: "csvExcelStorage", parameters: CSV_PARAMETERS },
  },
  {
    name: "CSVLoader",
    package: STORAGE,
    summary: "Lines of fields between commas, which may be in quotes.",
    loader: { runtime: "csvLoader", parameters: [], isText: true },
  },
  {
    name: "MultiStorage",
    package: STORAGE,
    summary: "Delimited text, in a folder for each value of the key fields.",
    storer: {
      runtime: "multiStorage",
      parameters: ["folder", "key positions", "[compression]", "[delimiter]", "[remove keys]"],
    },
  },
  {
    name: "FixedWidthLoader",
    package: STORAGE,
    summary: "Lines whose fields are ranges of columns.",
    loader: {
      runtime: "fixedWidthLoader",
      parameters: ["ranges", "[header]", "[schema]"],
      isText: true,
      resolve: loadFixedWidth,
    },
  },
  {
    name: "FixedWidthStorer",
    package: STORAGE,
    summary: "Lines whose fields are right-aligned in ranges of columns.",
    storer: { runtime: "fixedWidthStorer", parameters: ["ranges", "[header]"] },
  },
  {
    name: "XMLLoader",
    package: STORAGE,
    summary: "The text of each XML element of one name, tags included.",
    loader: { runtime: "xmlLoader", parameters: ["element"], isText: true },
  },
  {
    name: "MyRegExLoader",
    package: STORAGE,
    summary: "The groups of a regular expression, for each line that has a match.",
    loader: { runtime: "myRegExLoader", parameters: ["pattern"], isText: true },
  },
  {
    name: "CommonLogLoader",
    package: `${STORAGE}.apachelog`,
    summary: "Apache's common log format, as nine fields.",
    loader: { runtime: "commonLogLoader", parameters: [], isText: true },
  },
  {
    name: "CombinedLogLoader",
    package: `${STORAGE}.apachelog`,
    summary: "Apache's combined log format, as eleven fields.",
    loader: { runtime: "combinedLogLoader", parameters: [], isText: true },
  },
];
