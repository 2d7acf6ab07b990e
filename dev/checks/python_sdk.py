"""Makes the calls of the plan on stdin through the Python SDK, in the revision given. See clients.py."""

import asyncio
import json
import sys

from mcp import Client, StdioServerParameters


async def main(revision: str) -> None:
    plan = json.load(sys.stdin)
    server = StdioServerParameters(command=plan["command"], args=plan["args"])
    async with Client(server, mode="auto" if revision == "2026-07-28" else "legacy") as client:
        assert client.protocol_version == revision, client.protocol_version
        tools = [tool.name for tool in (await client.list_tools()).tools]
        results = [await client.call_tool(name, arguments) for name, arguments in plan["calls"]]
    print(
        json.dumps({"tools": tools, "results": [result.model_dump(mode="json", by_alias=True) for result in results]})
    )


asyncio.run(main(sys.argv[1]))
