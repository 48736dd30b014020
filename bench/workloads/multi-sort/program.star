def main(data):
    ranked = sorted(data["orders"], key = lambda o: (o["region"], o["date"], -o["amount"]))
    ids = [o["id"] for o in ranked]
    return {"first": ids[:5], "middle": ids[len(ids) // 2], "last": ids[-1]}
