"""Makes the calls of the plan on stdin through LangChain, which starts a new server for each. See clients.py."""

import asyncio
import json
import sys

from langchain_mcp_adapters.client import MultiServerMCPClient


async def main() -> None:
    plan = json.load(sys.stdin)
    client = MultiServerMCPClient({"lookout": {"transport": "stdio", "command": plan["command"], "args": plan["args"]}})
    tools = {tool.name: tool for tool in await client.get_tools()}
    results = []
    for name, arguments in plan["calls"]:
        message = await tools[name].ainvoke({"type": "tool_call", "id": "1", "name": name, "args": arguments})
        structured = message.artifact and message.artifact["structured_content"]
        results.append(
            {"content": message.content, "structuredContent": structured, "isError": message.status == "error"}
        )
    print(json.dumps({"tools": list(tools), "results": results}))


asyncio.run(main())
