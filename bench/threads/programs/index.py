"""Makes up documents, sends them through JSON, and builds an index of their words."""

import collections
import json


def document(number: int) -> dict[str, object]:
    words = [f"w{number * place % 4001}" for place in range(20 + number % 200)]
    return {"number": number, "words": words, "text": " ".join(words)}


index: dict[str, list[int]] = collections.defaultdict(list)
for stored in json.loads(json.dumps([document(number) for number in range(5000)])):
    for word in stored["text"].split():
        index[word].append(stored["number"])
print(len(index), sum(len(set(numbers)) for numbers in index.values()))
