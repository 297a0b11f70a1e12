import { format } from "prettier";
import { expect, test } from "vitest";
import { functionReference } from "../../compiler/catalog/reference.js";

test("docs/functions.md describes the catalog", async () => {
  const page = await format(functionReference(), { parser: "markdown" });
  await expect(page).toMatchFileSnapshot("../../docs/functions.md");
});
