def main(data):
    seen, firsts, repeats = set(), [], 0
    for o in data["orders"]:
        id = o["customer_id"]
        if id in seen:
            repeats += o["amount"]
        else:
            seen.add(id)
            firsts.append(o["id"])
    return {"customers": len(firsts), "last": firsts[-1], "repeats": repeats}
