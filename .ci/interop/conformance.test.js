// The protocol's conformance scenarios that apply to a server of tools alone. The others
// need resources, prompts, or tools with fixed names and answers.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";

import { env, listen, workspace } from "./support.js";

const scenarios = ["server-initialize", "ping", "tools-list", "logging-set-level", "dns-rebinding-protection"];

for (const args of [[], ["--sessions"]]) {
  test(["serve", ...args].join(" "), async (t) => {
    const [url, cwd] = [await listen(t, args), workspace(t)];
    for (const scenario of scenarios) {
      const { stdout } = await promisify(execFile)("conformance", ["server", "--url", url, "--scenario", scenario], { cwd, env });
      assert.match(stdout, /Passed: ([1-9]\d*)\/\1, 0 failed/, scenario);
    }
  });
}
