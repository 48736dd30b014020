// ptcc is the client of the reference servers.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer as createHTTPServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";

import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { createServer } from "@modelcontextprotocol/server-everything/dist/server/index.js";

import { env, ptcc, workspace } from "./support.js";

const secret = crypto.randomUUID();
const command = (cwd, ...args) => promisify(execFile)(ptcc, args, { cwd, env: { ...env, SECRET: secret, PRIVATE: "kept back", FOLDER: cwd } });

async function run(cwd, program) {
  const { stdout } = await command(cwd, "run", "--json", "--mcp-config", "mcp.json", "--start-timeout", "1m", "-e", program);
  return JSON.parse(stdout).value;
}

const servers = (t, mcpServers) => workspace(t, { "mcp.json": { mcpServers } });

async function checkEverything(cwd) {
  const [sum, weather] = await run(cwd, `[(tool/call 'all/get-sum {:a 2 :b 3}) (tool/call 'all/get-structured-content {:location "Chicago"})]`);
  assert.deepEqual(sum, { ok: true, value: "The sum of 2 and 3 is 5.", value_kind: "text" });
  assert.equal(typeof weather.value.temperature, "number");
}

test("server-everything on standard streams", async (t) => {
  const cwd = servers(t, { all: { command: "mcp-server-everything", args: ["stdio"], env: { API_KEY: "${SECRET}" } } });
  await checkEverything(cwd);
  const { value } = await run(cwd, "(tool/call 'all/get-env {})");
  assert.deepEqual(value, { API_KEY: "[redacted]", PATH: env.PATH });
});

test("server-everything over HTTP", async (t) => {
  const { server, cleanup } = createServer();
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => crypto.randomUUID() });
  await server.connect(transport);
  const web = createHTTPServer((request, response) =>
    request.headers.authorization === `Bearer ${secret}` ? transport.handleRequest(request, response) : response.writeHead(401).end());
  await once(web.listen(0, "127.0.0.1"), "listening");
  t.after(() => (cleanup(transport.sessionId), web.close()));
  await checkEverything(servers(t, { all: { url: `http://127.0.0.1:${web.address().port}/mcp`, headers: { Authorization: "Bearer ${SECRET}" } } }));
});

test("server-memory keeps what one run stored for the next", async (t) => {
  const cwd = servers(t, { memory: { command: "mcp-server-memory", env: { MEMORY_FILE_PATH: "${FOLDER}/m.jsonl" } } });
  await run(cwd, `(tool/call 'memory/create_entities {:entities [{:name "Ada" :entityType "person" :observations []}]})`);
  assert.deepEqual(await run(cwd, "(map :name (:entities (:value (tool/call 'memory/read_graph {}))))"), ["Ada"]);
});

test("the example is clean against the filesystem server's catalog", async (t) => {
  const cwd = workspace(t);
  await command(cwd, "catalog", "--mcp-config", "mcp.json", "-o", "catalog.json");
  const { tools } = JSON.parse(readFileSync(join(cwd, "catalog.json"))).servers.fs;
  assert.deepEqual([tools.read_text_file.effect, tools.write_file.effect], ["read", "write"]);
  await command(cwd, "check", "notes.ptc", "--catalog", "catalog.json");
});
