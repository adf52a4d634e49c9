"""An assistant that answers questions about charts by calling chartproof's tools.

    python examples/assistant.py "In energy.csv, how much did solar grow?"

It needs OPENAI_API_KEY, and OPENAI_BASE_URL for another OpenAI-compatible server. The model may read the
files in this folder, or in the one that --folder names, and no others.
"""

import argparse
import sys
from pathlib import Path

from openai import OpenAI, OpenAIError

from chartproof.tools import Toolkit

MOST_TURNS = 10
SYSTEM = "Answer questions about charts. Get every number from the tools, and pass on their warnings."


def answer(question: str, model: str, toolkit: Toolkit) -> str:
    client = OpenAI()
    messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": question}]
    for _ in range(MOST_TURNS):
        reply = client.chat.completions.create(model=model, messages=messages, tools=toolkit.openai())
        message = reply.choices[0].message
        if not message.tool_calls:
            return message.content
        messages.append(message)
        for call in message.tool_calls:
            print(f"{call.function.name} {call.function.arguments}", file=sys.stderr)
            messages.append(toolkit.dispatch(call))
    sys.exit(f"The model gave no answer in {MOST_TURNS} turns.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("question")
    parser.add_argument("--model", default="gpt-4.1")
    parser.add_argument("--folder", default=Path(__file__).parent)
    arguments = parser.parse_args()
    try:
        print(answer(arguments.question, arguments.model, Toolkit(folders=arguments.folder)))
    except OpenAIError as error:
        sys.exit(f"The model could not be asked: {error}")
