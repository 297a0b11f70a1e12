import type { FormatDeclaration } from "../declaration.js";

export const FORMATS: readonly FormatDeclaration[] = [
  {
    name: "PigStorage",
    summary: "Lines of fields between delimiters, tabs by default. It knows no quoting.",
    loader: { runtime: "pigStorage", isText: true },
    storer: { runtime: "pigStorage" },
  },
  {
    name: "TextLoader",
    summary: "Each line as one field.",
    loader: { runtime: "textLoader", isText: true },
  },
];
