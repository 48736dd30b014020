import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

export const ptcc = here("../../ptcc");
export const env = { PATH: here("node_modules/.bin") + delimiter + process.env.PATH };

// A copy of examples/notes, with further JSON files, that lasts for one test.
export function workspace(t, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "ptcc interop é "));
  t.after(() => rmSync(folder, { recursive: true }));
  cpSync(here("../../examples/notes"), folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), JSON.stringify(content));
  return folder;
}

// Starts ptcc serve on a free loopback port, and returns its address.
export function listen(t, args, options = {}) {
  const server = spawn(ptcc, ["serve", "--http", ":0", ...args], { env, ...options, stdio: ["ignore", "inherit", "pipe"] });
  const exited = once(server, "close");
  t.after(() => (server.kill(), exited));
  return new Promise((resolve, reject) => {
    const log = [];
    createInterface({ input: server.stderr }).on("line", (line) => {
      log.push(line);
      const url = line.match(/ url=(\S+)/);
      if (url) resolve(url[1]);
    });
    exited.then(() => reject(new Error(log.join("\n"))));
  });
}

export async function connect(t, transport) {
  const client = new Client({ name: "interop", version: "1" });
  await client.connect(transport);
  t.after(() => client.close());
  return client;
}

export const dial = (t, url, headers) => connect(t, new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));

// Each starts ptcc serve with some arguments, and returns a client of it.
export const transports = {
  stdio: (t, args, options) =>
    connect(t, new StdioClientTransport({ command: ptcc, args: ["serve", ...args], env, stderr: "ignore", ...options })),
  http: async (t, args, options) => dial(t, await listen(t, args, options)),
};

export async function call(client, name, args) {
  const result = await client.callTool({ name, arguments: args });
  return { ...result.structuredContent, shown: result.content[0].text, isError: result.isError === true };
}
