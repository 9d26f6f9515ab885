import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import SwaggerParser from "@apidevtools/swagger-parser";

test("the OpenAPI document is valid by the specification's schema", async () => {
  const file = new URL("../../main/resources/dev/weir/adapters/http/openapi.yaml", import.meta.url);
  assert.equal((await SwaggerParser.validate(fileURLToPath(file))).info.title, "Weir");
});
