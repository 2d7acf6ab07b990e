// Makes the calls of the plan on stdin through the TypeScript SDK. See clients.py.
import { json } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

interface Plan {
  command: string;
  args: string[];
  calls: [string, Record<string, unknown>][];
}

const { command, args, calls } = (await json(process.stdin)) as Plan;
const client = new Client({ name: "check", version: "1" });
await client.connect(new StdioClientTransport({ command, args }));
// Listing first makes the SDK check each result against its output schema.
const tools: string[] = (await client.listTools()).tools.map((tool) => tool.name);
const results: unknown[] = [];
for (const [name, toolArguments] of calls) {
  results.push(await client.callTool({ name, arguments: toolArguments }));
}
await client.close();
console.log(JSON.stringify({ tools, results }));
