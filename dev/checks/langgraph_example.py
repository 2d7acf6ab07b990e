"""Runs the LangGraph example against a scripted model. Usage: langgraph_example.py LOOKOUT LANGCHAIN_PYTHON"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import loopback


def respond_as_model(_path: str, body: bytes) -> str:
    request = json.loads(body)
    last = request["messages"][-1]
    tool_names = [tool["function"]["name"] for tool in request.get("tools", [])]
    call = {"id": "1", "type": "function", "function": {"name": "lookup_ip", "arguments": '{"ips": ["8.8.8.8"]}'}}
    message: dict[str, object] = {"content": '{"group": "geoip"}'}
    if last["role"] == "tool":
        message = {"content": f"{','.join(tool_names)} {last['content']}"}
    elif tool_names:
        message = {"tool_calls": [call]}
    return json.dumps({"choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **message}}]})


def main(lookout: str, python: str) -> None:
    example = Path(__file__).parents[2] / "examples/langgraph/route.py"
    endpoint = f"http://{loopback.start_server('application/json', respond_as_model)}/v1"
    with tempfile.TemporaryDirectory() as root:
        options = ["--endpoint", endpoint, "--model", "scripted", "--lookout", lookout, "--root", root]
        answer = subprocess.check_output([python, str(example), *options, "Where is 8.8.8.8?"], text=True)
    assert answer.startswith("validate_ip,lookup_ip,query_hosts,get_stats ") and "United States" in answer, answer
    print("LangGraph example: passed")


main(*sys.argv[1:])
