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

// Each part imports only from those before it. Two names together may import each other.
const COMPILER = [
  "diagnostics/",
  "plan/",
  "limits.ts",
  "config.ts",
  "runtime-files.ts",
  "cache-folder.ts",
  "catalog/",
  "preprocess/",
  "syntax/",
  ["udf/", "analyze/"],
  "optimize/",
  "stages/",
  "emit/",
  "inspect/",
  "compile.ts",
  "shell/",
  "plugin/",
  "cli/",
];
const RUNTIME = [
  "errors.ts",
  "warnings.ts",
  "running.ts",
  "kernel/",
  "values/",
  "files/",
  "execute/",
  "operators/",
  "functions/",
  "formats/",
  "commands/",
  "udf/",
  "embed/",
  "spark/",
];

function restricting(files, patterns) {
  return { files, rules: { "no-restricted-imports": ["error", { patterns }] } };
}

function inOrder(root, order, { allowTypeImports = false, others = [] } = {}) {
  const patternFor = (part) => ({
    regex: `^(\\.\\.?/)+${part.replace(".ts", "\\.js")}`,
    message: `${root}/${part} comes later in the order of docs/architecture.md.`,
    allowTypeImports,
  });
  return order.map((layer, i) =>
    restricting(
      [layer].flat().map((part) => `${root}/${part.replace("/", "/**/*.ts")}`),
      [
        ...order
          .slice(i + 1)
          .flat()
          .map(patternFor),
        ...others,
      ],
    ),
  );
}

const KERNELS = "runtime/kernel/source/*.ts";

const NO_COMPILER = {
  regex: "(^|/)compiler/|^pigc(/plugin)?$",
  message: "The runtime never imports the compiler.",
};

export default defineConfig(
  { ignores: ["dist/", ".scratch/"] },
  js.configs.recommended,
  {
    languageOptions: {
      globals: Object.fromEntries(NODE_GLOBALS.map((name) => [name, "readonly"])),
    },
  },
  { files: ["{samples,test}/**/*.ts"], extends: [typescript.configs.recommended] },
  {
    // AssemblyScript, whose integers have up to 64 bits.
    files: [KERNELS],
    extends: [typescript.configs.recommended],
    rules: { "no-loss-of-precision": "off" },
  },
  {
    files: ["{compiler,runtime}/**/*.ts"],
    ignores: [KERNELS],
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
  inOrder("compiler", COMPILER),
  restricting(["runtime/*.ts"], [NO_COMPILER]),
  // The scheduler's contracts name types of what it schedules, and the reverse.
  inOrder("runtime", RUNTIME, { allowTypeImports: true, others: [NO_COMPILER] }),
);
