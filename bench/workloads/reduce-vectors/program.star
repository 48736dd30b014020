def main(data):
    ids, refunds = {}, []
    for o in data["orders"]:
        if o["status"] == "refunded":
            refunds.append(o["id"])
        else:
            ids.setdefault(o["customer_id"], []).append(o["id"])
    return {
        "refunds": len(refunds),
        "longest": max([len(v) for v in ids.values()]),
        "sample": ids[data["customers"][0]["id"]],
    }
