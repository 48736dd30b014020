def main(data):
    defaults = {"currency": "EUR", "source": "shop"}
    records = []
    for o in data["orders"]:
        r = defaults | o
        r.pop("log")
        r.pop("items")
        r.pop("title")
        r["total"] = o["amount"] * o["qty"]
        r["lines"] = len(o["items"])
        records.append(r)
    summaries = [{"id": r["id"], "total": r["total"], "currency": r["currency"]} for r in records]
    total = 0
    for s in summaries:
        total += s["total"]
    return {"total": total, "record": records[-1], "summary": summaries[-1]}
