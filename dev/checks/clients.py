"""Has each real MCP client list the tools, call every one, and see an error and a partial batch.

Usage: clients.py LOOKOUT LANGCHAIN_PYTHON. LangChain needs an older SDK, and so an environment of its own.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import loopback

Json = dict[str, Any]
CHECKS_DIRECTORY = Path(__file__).parent
FILES = {
    "a.txt": "the lease on the warehouse\nsecond line\n",
    "b.txt": "second line\n",
    "access.log": '8.8.8.8 - - [19/Feb/2026:23:42:54 +0000] "GET / HTTP/1.1" 404 5\n',
}
PAGES = {"/": "<title>Home</title><p>Welcome. <a href=/bees>More</a>", "/bees": "<title>Bees</title><p>We sell honey."}


def build_cases(site: str) -> list[tuple[str, Json, str]]:
    """Each tool, its arguments and a substring of its text. The last two are the partial batch and the error."""
    return [
        ("read_file", {"paths": ["a.txt"]}, "warehouse"),
        ("list_dir", {}, "0 folders and 3 files"),
        ("tree", {}, "3 files"),
        ("find", {"name": "*.txt"}, "2 files"),
        ("grep", {"pattern": "second"}, "2 lines in 2 files"),
        ("search_files", {"query": "warehouse leases"}, "a.txt"),
        ("head", {"paths": ["a.txt"], "lines": 1}, "warehouse"),
        ("tail", {"paths": ["a.txt"], "lines": 1}, "second line"),
        ("stat", {"paths": ["a.txt", "b.txt"]}, "The larger one is a.txt, at 39 bytes"),
        ("file_info", {"paths": ["a.txt"]}, "2 lines and 7 words"),
        ("diff", {"path_a": "a.txt", "path_b": "b.txt"}, "-the lease"),
        ("query_table", {"path": "access.log", "sql": "SELECT ip, count(*) FROM data GROUP BY 1"}, "8.8.8.8"),
        ("validate_ip", {"ips": ["10.0.0.1"]}, "private"),
        ("lookup_ip", {"ips": ["8.8.8.8"]}, "United States"),
        ("query_hosts", {"path": "access.log"}, "8.8.8.8"),
        ("get_stats", {"path": "access.log", "status": "404"}, "United States"),
        ("check_url", {"urls": [site]}, "is up"),
        ("get_page_content", {"urls": [f"{site}/bees"]}, "We sell honey."),
        ("crawl_website", {"url": site}, "2 pages fetched"),
        ("list_crawls", {}, "1 stored crawl"),
        ("get_crawl_results", {"query": "honey"}, f"{site}/bees"),
        ("stat", {"paths": ["a.txt", "missing.txt"]}, "INCOMPLETE:"),
        ("read_file", {"paths": ["missing.txt"]}, "missing.txt"),
    ]


def build_script_client(*command: str | Path) -> Callable[[Json], Json]:
    return lambda plan: json.loads(subprocess.check_output(command, input=json.dumps(plan), text=True))


def run_inspector(plan: Json) -> Json:
    os.environ["MCP_INSPECTOR_SECRET_STORE"] = "memory"
    with tempfile.NamedTemporaryFile("w", suffix=".json") as config:
        json.dump({"mcpServers": {"lookout": {"command": plan["command"], "args": plan["args"]}}}, config)
        config.flush()
        cli = [
            str(CHECKS_DIRECTORY / "node_modules/.bin/mcp-inspector"),
            "--cli",
            "--config",
            config.name,
            "--server",
            "lookout",
        ]
        listing = subprocess.run([*cli, "--method", "tools/list", "--strict"], capture_output=True, text=True)
        warnings = [line for line in listing.stderr.splitlines() if line and "secret" not in line.lower()]
        assert listing.returncode == 0 and not warnings, listing.stderr
        results = []
        for name, arguments in plan["calls"]:
            pairs = [
                f"{key}={value if isinstance(value, str) else json.dumps(value)}" for key, value in arguments.items()
            ]
            call = [*cli, "--method", "tools/call", "--tool-name", name, *(["--tool-arg", *pairs] if pairs else [])]
            results.append(json.loads(subprocess.run(call, capture_output=True).stdout))
    return {"tools": [tool["name"] for tool in json.loads(listing.stdout)["tools"]], "results": results}


def check_client(client: Callable[[Json], Json], lookout: str, directory: Path) -> None:
    (directory / "root").mkdir()
    (directory / "tools.toml").touch()
    for name, text in FILES.items():
        (directory / "root" / name).write_text(text)
    host = loopback.start_server("text/html", lambda path, _: PAGES.get(path))
    expected = build_cases(f"http://{host}")
    args = [
        f"{directory}/root",
        f"--config={directory}/tools.toml",
        f"--data-dir={directory}/data",
        f"--allow-private={host}",
    ]
    actual = client({"command": lookout, "args": args, "calls": [case[:2] for case in expected]})

    assert actual["tools"] == [name for name, _, _ in expected[:-2]], actual["tools"]
    for (name, _, expected_text), result in zip(expected, actual["results"], strict=True):
        assert expected_text in result["content"][0]["text"], (name, result)
    *complete, partial, error = actual["results"]
    assert all(result["structuredContent"]["partial"] is False for result in complete)
    assert [item["code"] for item in partial["structuredContent"]["missing"]] == ["not_found"]
    assert error["isError"] and not error.get("structuredContent")


def main(lookout: str, langchain_python: str) -> None:
    clients = {
        "Python SDK, handshake": build_script_client(sys.executable, CHECKS_DIRECTORY / "python_sdk.py", "2025-11-25"),
        "Python SDK, stateless": build_script_client(sys.executable, CHECKS_DIRECTORY / "python_sdk.py", "2026-07-28"),
        "TypeScript SDK": build_script_client("node", CHECKS_DIRECTORY / "typescript_sdk.ts"),
        "LangChain": build_script_client(langchain_python, CHECKS_DIRECTORY / "langchain_adapters.py"),
        "Inspector": run_inspector,
    }
    for name, client in clients.items():
        with tempfile.TemporaryDirectory() as directory:
            check_client(client, lookout, Path(directory))
        print(f"{name}: passed")


main(*sys.argv[1:])
