// Drives stet-mcp with the official SDK's client, which checks every reply
// against the protocol's schemas, and prints what it got as one JSON object.
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

async function main() {
  const client = new Client({ name: "test", version: "0" });
  await client.connect(new StdioClientTransport({ command: "stet-mcp", env: process.env }));
  const call = (name, args) => client.callTool({ name, arguments: args });
  const got = {};
  got.tools = await client.listTools();
  got.note = await call("stet_note", { text: "prices are in cents", globs: ["billing/**"] });
  got.notes = await call("stet_notes", { path: "billing/tax.go" });
  got.ask = await call("stet_ask", { question: "Which label?", options: ["Save", "Keep"], globs: ["billing/**"] });
  got.await = await call("stet_await", { id: got.ask.structuredContent.id, timeout_seconds: 1 });
  got.propose = await call("stet_propose", { text: "Buttons start with a verb" });
  got.rules = await call("stet_rules", {});
  got.refused = await call("stet_note", { words: "x" });
  got.resources = await client.listResources();
  got.templates = await client.listResourceTemplates();
  got.path = await client.readResource({ uri: "stet://path/billing/tax.go" });
  await client.subscribeResource({ uri: "stet://pending" });
  await client.ping();
  await client.close();
  console.log(JSON.stringify(got));
}

main().catch((err) => {
  console.error(err);
  process.exit(1);
});
