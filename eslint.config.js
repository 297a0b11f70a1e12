import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

const NODE_GLOBALS = [
  "Buffer",
  "URL",
  "process",
  "console",
  "performance",
  "AbortController",
  "AbortSignal",
  "setTimeout",
  "clearTimeout",
  "setImmediate",
  "fetch",
  "structuredClone",
];

export default defineConfig(
  { ignores: ["dist/", ".scratch/", "runtime/formats/kernel/*.ts"] },
  js.configs.recommended,
  {
    languageOptions: {
      globals: Object.fromEntries(NODE_GLOBALS.map((name) => [name, "readonly"])),
    },
  },
  { files: ["{samples,test}/**/*.ts"], extends: [typescript.configs.recommended] },
  {
    files: ["{compiler,runtime}/**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/no-non-null-assertion": "error",
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      "@typescript-eslint/switch-exhaustiveness-check": [
        "error",
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
);
