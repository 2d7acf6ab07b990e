"""Answers a question with a small model, showing it only the one group of Lookout's tools that the question needs."""

import argparse
import asyncio
from typing import Literal

from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage
from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from pydantic import BaseModel, SecretStr

ROUTING = """Name the group that the question is about.
filesystem: files, folders, documents and what they say.
geoip: IP addresses, and the countries that visitors come from.
webcrawler: websites and URLs."""


class Route(BaseModel):
    group: Literal["filesystem", "geoip", "webcrawler"]


async def answer_question(question: str, model: ChatOpenAI, lookout: str, root: str) -> str:
    message = HumanMessage(question)
    route = Route.model_validate(await model.with_structured_output(Route).ainvoke([SystemMessage(ROUTING), message]))
    args = [root, "--tools", route.group]
    tools = await MultiServerMCPClient(
        {"lookout": {"transport": "stdio", "command": lookout, "args": args}}
    ).get_tools()

    async def call_model(state: MessagesState) -> dict[str, list[BaseMessage]]:
        return {"messages": [await model.bind_tools(tools).ainvoke(state["messages"])]}

    graph = StateGraph(MessagesState).add_node("call_model", call_model).add_node("tools", ToolNode(tools))
    graph.add_edge(START, "call_model").add_conditional_edges("call_model", tools_condition).add_edge(
        "tools", "call_model"
    )
    final = await graph.compile().ainvoke(MessagesState(messages=[message]), {"recursion_limit": 10})
    return str(final["messages"][-1].text)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("question")
    parser.add_argument("--model", required=True)
    parser.add_argument("--endpoint", default="http://127.0.0.1:11434/v1")
    parser.add_argument("--lookout", default="lookout")
    parser.add_argument("--root", default=".")
    options = parser.parse_args()
    chat = ChatOpenAI(base_url=options.endpoint, model=options.model, api_key=SecretStr("none"), temperature=0)
    print(asyncio.run(answer_question(options.question, chat, options.lookout, options.root)))
