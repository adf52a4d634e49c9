"""A chatbot backend that streams its replies about one chart, each sentence checked before it is sent.

    python examples/chatbot.py examples/energy.csv --title "Electricity share (%)" --lang ru
    curl -N localhost:8000/chat --json '[{"role": "user", "content": "How did solar do?"}]'

It needs `pip install '.[serve]'` in a clone, OPENAI_API_KEY, and OPENAI_BASE_URL for another
OpenAI-compatible server. It listens on loopback only, and has no authentication.
"""

import argparse
import sys
from typing import Literal

import uvicorn
from fastapi import FastAPI, HTTPException
from fastapi.responses import StreamingResponse
from openai import AsyncOpenAI, OpenAIError
from pydantic import BaseModel

import chartproof
from chartproof.guard import Guard


class Turn(BaseModel):
    role: Literal["user", "assistant"]
    content: str


def create_app(chart: chartproof.Chart, model: str, language: str = "en") -> FastAPI:
    app, client, guard = FastAPI(), AsyncOpenAI(timeout=30), Guard(chart, language=language)
    system = f"Answer briefly, in English, from this chart alone.\n\n{chart.title}\n{chart.to_csv()}"

    @app.post("/chat")
    async def chat(turns: list[Turn]) -> StreamingResponse:
        messages = [{"role": "system", "content": system}, *(turn.model_dump() for turn in turns)]
        try:
            chunks = await client.chat.completions.create(model=model, messages=messages, stream=True)
        except OpenAIError:
            raise HTTPException(502, "The model could not be asked.") from None
        tokens = (choice.delta.content or "" async for chunk in chunks for choice in chunk.choices)
        return StreamingResponse(guard.astream(tokens), media_type="text/plain")

    return app


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("chart")
    parser.add_argument("--title")
    parser.add_argument("--lang", default="en", help="the reader's, such as fr")
    parser.add_argument("--model", default="gpt-4.1")
    parser.add_argument("--port", type=int, default=8000)
    arguments = parser.parse_args()
    try:
        chart = chartproof.read(arguments.chart, title=arguments.title)
        app = create_app(chart, arguments.model, arguments.lang)
    except (chartproof.ChartproofError, OpenAIError) as error:
        sys.exit(str(error))
    uvicorn.run(app, host="127.0.0.1", port=arguments.port)
